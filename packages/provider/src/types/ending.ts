import type { ChangedFile, LongCallOptions, RepoOptions } from './common.ts';

export interface FinalizeOptions extends LongCallOptions {
  /** The message of the commit that takes what the run left uncommitted. */
  message?: string;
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

export interface Outcome {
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
  trash: Trash | null;
  warnings: string[];
}

export interface Released {
  path: string;
  branch: string;
  /** The branch's tip; null if the run deleted the branch. */
  commit: string | null;
  warnings: string[];
}

export interface Removed {
  path: string;
  branch: string;
  branchDeleted: boolean;
  /** The ref that holds the work that was in the worktree; null if there was none. */
  savedRef: string | null;
  trash: Trash | null;
  warnings: string[];
}
