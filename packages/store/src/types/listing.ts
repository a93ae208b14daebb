import type { Holder } from '@coppice/core';
import type { ChangedFile, LongCallOptions, RepoOptions } from './common.ts';
import type { Metadata } from './engines.ts';
import type { SandboxFields } from './sandbox.ts';

export type WorktreeState = 'held' | 'idle' | 'abandoned' | 'preserved' | 'missing' | 'foreign';

export interface ListOptions extends RepoOptions {
  /** Every clone that has used this home. */
  all?: boolean;
  /** Fills in a worktree's `uncommitted` and `ahead`, or a branch's `change` and `merged`, at git processes for each. */
  details?: boolean;
}

export interface WorktreeInfo extends SandboxFields {
  path: string;
  /** Null for a foreign worktree with a detached HEAD. */
  branch: string | null;
  state: WorktreeState;
  holder: Holder | null;
  /** The tmux pane, such as `%3`, of a live `coppice run`. */
  pane: string | null;
  /** The root of the clone. */
  repo: string;
  /** The latest run in it. This and the next three are null in a foreign worktree. */
  runId: string | null;
  baseCommit: string | null;
  createdAt: string | null;
  usedAt: string | null;
  metadata: Metadata;
  /** When its `ttl` ends; null if it has none or is not held. */
  expiresAt: string | null;
  /** Why it was preserved, or what is wrong with it. */
  reason: string | null;
  /** How many paths have uncommitted changes; null without `details`, or if it cannot be told. */
  uncommitted: number | null;
  /** How many commits HEAD is ahead of `baseCommit`; null as above. */
  ahead: number | null;
}

export interface DiffStat {
  files: number;
  insertions: number;
  deletions: number;
}

/** A branch that a finished run delivered. */
export interface DeliveredBranch {
  branch: string;
  /** The root of the clone. */
  repo: string;
  /** The latest run that delivered on it, with its command and exit status. */
  runId: string;
  command: string;
  metadata: Metadata;
  /** Null if Coppice did not see the command end. */
  exitCode: number | null;
  deliveredAt: string;
  /** The branch's tip. */
  commit: string;
  baseCommit: string;
  baseline: string | null;
  /** The size of `baseCommit..commit`; null without `details`, or if it cannot be told. */
  change: DiffStat | null;
  /** Whether `apply` has brought the branch, as it is now, into a checkout. */
  applied: boolean;
  /** Whether its work is in its target branch, by merge, rebase or squash; null as for `change`. */
  merged: boolean | null;
}

export interface BranchInfo {
  name: string;
  /** `worktree` and `delivered` are Coppice's. A `remote` one is named as `origin/main` is. */
  kind: 'worktree' | 'delivered' | 'local' | 'remote';
}

export interface DiffOptions extends RepoOptions, Pick<LongCallOptions, 'signal'> {
  /** Leaves out the patch. */
  stat?: boolean;
  /** Another attempt. The result then leads from its work to this branch's, on one base. */
  against?: string;
}

export interface FileDiff {
  path: string;
  status: ChangedFile['status'] | 'renamed';
  /** Where a renamed file was. */
  oldPath: string | null;
  insertions: number;
  deletions: number;
  binary: boolean;
}

/** The work on a branch: `baseCommit..commit`. */
export interface BranchWork {
  branch: string;
  baseCommit: string;
  /** The branch's tip, or a commit on no branch that adds what is uncommitted in the branch's worktree. */
  commit: string;
  warnings: string[];
}

export interface Diff extends BranchWork {
  files: FileDiff[];
  insertions: number;
  deletions: number;
  /** Null with `stat`. `Buffer.from(patch, patchEncoding)` is input for `git apply`. */
  patch: string | null;
  /** `base64` only if the patch is not valid UTF-8. */
  patchEncoding: 'utf8' | 'base64';
}

export interface ApplyOptions extends RepoOptions, LongCallOptions {
  /** Only these files and folders, relative to `repo` or else the current directory. They are not patterns. */
  paths?: readonly string[];
  /** Changes nothing, and returns or fails as the apply would. */
  dryRun?: boolean;
  /** Writes conflicts in text files as markers, in place of failing. */
  threeWay?: boolean;
  /** Applies work that undoes others' commits, or that brings back old uncommitted work of the user's. */
  allowUndo?: boolean;
}

export interface Applied extends BranchWork {
  /** The top of the checkout. */
  path: string;
  /** What was changed in the checkout. Empty if it had all of the work already. */
  files: ChangedFile[];
  /** Submodules whose pointer the run moved. They are left as they are, and a warning says how to move each. */
  submodules: string[];
  /** The files that have conflict markers, which only `threeWay` writes. */
  conflicts: string[];
  dryRun: boolean;
}
