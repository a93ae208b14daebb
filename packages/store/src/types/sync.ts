import type { LongCallOptions, RepoOptions } from './common.ts';
import type { Worktree } from './worktree.ts';

export interface SyncOptions extends RepoOptions, LongCallOptions {
  /** Where the run's commits go. A branch also becomes the target. Default: the target. */
  onto?: string;
  /** Whether your uncommitted work becomes the new baseline. Default: true, unless the branch is a pull request's or your own. */
  replay?: boolean;
  /** Settles each conflict in the worktree: a program and its arguments, or a function, which gives up by throwing. */
  resolve?: readonly string[] | ((conflict: SyncConflict) => unknown);
}

/** A conflict that is open in a worktree. Its `exec()` starts at the top, and sets `COPPICE_CONFLICTS`. */
export interface SyncConflict extends Pick<Worktree, 'path' | 'exec'> {
  files: string[];
  /** What conflicts with what, in plain words. */
  message: string;
}

export interface Synced {
  branch: string;
  /** `baseCommit..commit` is the run's committed work. */
  baseCommit: string;
  commit: string;
  baseline: string | null;
  /** What the branch was moved onto. */
  onto: string;
  /** The ref that keeps the branch as it was; null if it was up to date. */
  savedRef: string | null;
  /** Null without a worktree. */
  path: string | null;
  warnings: string[];
}
