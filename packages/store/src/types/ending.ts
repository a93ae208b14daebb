import type { ChangedFile, Duration, LongCallOptions, RepoOptions } from './common.ts';
import type { RunReport } from './runtime.ts';

export interface FinalizeOptions extends LongCallOptions {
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
  /** Needed if a process holds the worktree. */
  runId?: string;
}

export interface DestroyOptions extends ByNameOptions, LongCallOptions {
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
