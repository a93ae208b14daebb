import type { Holder } from '@coppice/core';
import type { RepoOptions } from './common.ts';

export type WorktreeState = 'held' | 'idle' | 'abandoned' | 'preserved' | 'missing' | 'foreign';

export interface ListOptions extends RepoOptions {
  /** Every clone that has used this home. */
  all?: boolean;
  /** Fills in a worktree's `uncommitted` and `ahead`, or a branch's `change` and `merged`, at git processes for each. */
  details?: boolean;
}

export interface WorktreeInfo {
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
