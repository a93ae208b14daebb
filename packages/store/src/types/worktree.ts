/// <reference lib="esnext.disposable" preserve="true" />

import type { ExecOptions, ExecResult } from '@coppice/runtime';
import type { CheckpointMethods } from './checkpoints.ts';
import type { ChangedFile, Duration, LongCallOptions, RepoOptions } from './common.ts';
import type { RunReport } from './create.ts';
import type { Metadata, Renewed } from './engines.ts';
import type { Installed } from './install.ts';
import type { TakenOver } from './moving.ts';
import type { SandboxFields } from './sandbox.ts';

export interface WorktreeFields extends SandboxFields {
  readonly runId: string;
  /** The top of the worktree. */
  readonly path: string;
  /** The folder in it that matches the one that was given as `repo`. */
  readonly cwd: string;
  readonly branch: string;
  /** The root of the clone. */
  readonly repo: string;
  readonly metadata: Metadata;
  /** `baseCommit..branch` is the run's work. */
  readonly baseCommit: string;
  /** The commit on the branch that holds the source's uncommitted work. */
  readonly baseline: string | null;
  /** Whether the worktree was there already, left by an earlier run. */
  readonly adopted: boolean;
  /** The checkpoint that the run continues, if it began with `takeOver`. */
  readonly takenOver: TakenOver | null;
  readonly installed: Installed;
  /** Whether the source had uncommitted work, replayed or not. */
  readonly sourceDirty: boolean;
  /** The uncommitted changes that this create replayed. */
  readonly replayed: readonly ChangedFile[];
  /** How many of `replayed` were untracked files. */
  readonly untrackedCount: number;
  readonly warnings: readonly string[];
  /** The whole environment for the run's processes. In JSON it is only the variables that Coppice sets. */
  readonly env: Readonly<Record<string, string>>;
}

/** A worktree that a run holds. Disposal releases it, unless this handle came from `attach()` or another process has one. */
export interface Worktree extends WorktreeFields, CheckpointMethods, AsyncDisposable {
  /** Aborts with LEASE_LOST if the worktree is taken away. */
  readonly signal: AbortSignal;
  /** Writes a file that is never delivered. `path` is relative to the top of the worktree and must not be tracked. */
  writeSidecar(path: string, content: string | Uint8Array): Promise<void>;
  /** Adds text between markers to a file such as `AGENTS.md`. The text is never delivered; other edits are. */
  writeSidecarBlock(path: string, text: string): Promise<void>;
  /** Runs a program in the worktree, with no shell. The worktree stays held for as long as it runs. */
  exec(file: string, args?: readonly string[], options?: ExecOptions): Promise<ExecResult>;
  /** Resolves when no command that a handle on this run has started is running, whichever process started it. */
  waitForCommands(options?: { signal?: AbortSignal }): Promise<void>;
  /** Starts the run's `ttl` again, by default for as long as it was last given. */
  renew(ttl?: Duration): Promise<Renewed>;
  /** Commits what is left, removes the worktree and returns the branch. */
  finalize(options?: FinalizeOptions): Promise<Outcome>;
  /** Removes the worktree and a branch that was made with it, after saving any work under `refs/coppice/`. */
  discard(options?: EndingOptions): Promise<Removed>;
  /** Keeps the worktree as it is for a later run. */
  release(): Promise<Released>;
  /** Makes a later `finalize()` commit nothing and keep the worktree. The first reason wins. */
  abort(reason: string): void;
  toJSON(): WorktreeFields;
}

export interface EndingOptions extends LongCallOptions {
  /** Leaves a published run on its remote, where it can still be taken over. The ending then needs no network. */
  keepPublished?: boolean;
}

export interface FinalizeOptions extends EndingOptions {
  /** The message of the commit that takes what the run left uncommitted. */
  message?: string;
  /** Puts the run's commits directly on the original HEAD. If they need the baseline, it stays and a warning says so. */
  withoutBaseline?: boolean;
  /** Pushes the branch, never by force: to the remote of this name, or with true to the one that the user pushes to. */
  push?: boolean | string;
  /** Lets `push` publish a baseline, which it otherwise refuses. */
  pushBaseline?: boolean;
  /** How long a push and its hook may print nothing. Default: 2 minutes; 0 is no limit. */
  pushTimeout?: Duration;
  /** The run's exit status, for `listDelivered()`. Default: that of the worktree's last `exec()`. */
  exitCode?: number;
}

/** For ending a worktree by its branch or path. */
export interface ByNameOptions extends RepoOptions {
  /** Needed if a process holds the worktree. With it, a repeated ending returns the first one's result. */
  runId?: string;
}

export interface DestroyOptions extends ByNameOptions, EndingOptions {
  /** Saves uncommitted work under `refs/coppice/` in place of refusing. */
  force?: boolean;
}

/** Files that could not be delivered, and where they are kept for seven days. */
export interface Trash {
  path: string;
  files: string[];
}

export interface Outcome extends RunReport {
  /** Null if the run changed nothing and the branch made for it was dropped. */
  branch: string | null;
  commit: string;
  /** `baseCommit..commit` is the run's work. */
  baseCommit: string;
  /** The commit on the branch that holds the source's uncommitted work. */
  baseline: string | null;
  /** Whether Coppice committed anything that the run had left uncommitted. */
  autoCommitted: boolean;
  /** What differs between `baseCommit` and `commit`. */
  files: ChangedFile[];
  /** The remote that the branch was pushed to. */
  pushedTo: string | null;
  trash: Trash | null;
  warnings: string[];
}

export interface Released extends RunReport {
  path: string;
  branch: string;
  /** The branch's tip; null if the run deleted the branch. */
  commit: string | null;
  warnings: string[];
}

/** Has the run's report if there was a worktree to remove. */
export interface Removed extends Partial<RunReport> {
  path: string;
  branch: string;
  branchDeleted: boolean;
  /** The ref that holds the work that was in the worktree; null if there was none. */
  savedRef: string | null;
  trash: Trash | null;
  warnings: string[];
}
