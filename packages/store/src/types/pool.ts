import type { LongCallOptions, RepoOptions } from './common.ts';

export interface WarmOptions extends RepoOptions, LongCallOptions {
  /** How many spares there should be. Default, and at most: the setting `pool.size`. */
  count?: number;
}

/** A checked-out folder that a later create turns into its worktree. */
export interface SpareInfo {
  path: string;
  /** The root of the clone. */
  repo: string;
  /** False while it is being scrubbed. */
  ready: boolean;
  /** The disk space that it takes. */
  bytes: number;
  /** An ISO 8601 time. */
  since: string;
}

export interface Warmed {
  spares: SpareInfo[];
  warnings: string[];
}
