/// <reference lib="esnext.disposable" preserve="true" />
import type { ExecOptions, ExecResult } from '@coppice/runtime';
import type { ChangedFile, LongCallOptions } from './common.ts';
import type { FinalizeOptions, Outcome, Released, Removed } from './ending.ts';

export interface WorktreeFields {
  readonly runId: string;
  /** The top of the worktree. */
  readonly path: string;
  /** The folder in it that matches the one that was given as `repo`. */
  readonly cwd: string;
  readonly branch: string;
  /** `baseCommit..branch` is the run's work. */
  readonly baseCommit: string;
  /** The commit on the branch that holds the source's uncommitted work. */
  readonly baseline: string | null;
  /** Whether the worktree was there already, left by an earlier run. */
  readonly adopted: boolean;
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

/** A worktree that a run holds. Disposal releases it. */
export interface Worktree extends WorktreeFields, AsyncDisposable {
  /** Aborts with LEASE_LOST if the worktree is taken away. */
  readonly signal: AbortSignal;
  /** Writes a file that is never delivered. `path` is relative to the top of the worktree and must not be tracked. */
  writeSidecar(path: string, content: string | Uint8Array): Promise<void>;
  /** Adds text between markers to a file such as `AGENTS.md`. The text is never delivered; other edits are. */
  writeSidecarBlock(path: string, text: string): Promise<void>;
  /** Runs a program in the worktree, with no shell. The worktree stays held for as long as it runs. */
  exec(file: string, args?: readonly string[], options?: ExecOptions): Promise<ExecResult>;
  /** Commits what is left, removes the worktree and returns the branch. */
  finalize(options?: FinalizeOptions): Promise<Outcome>;
  /** Removes the worktree and a branch that was made with it, after saving any work under `refs/coppice/`. */
  discard(options?: LongCallOptions): Promise<Removed>;
  /** Keeps the worktree as it is for a later run. */
  release(): Promise<Released>;
  /** Makes a later `finalize()` commit nothing and keep the worktree. The first reason wins. */
  abort(reason: string): void;
  toJSON(): WorktreeFields;
}
