import type { Duration, LongCallOptions, RepoOptions } from './common.ts';
import type { RuntimeOptions } from './runtime.ts';

export interface GitIdentity {
  name: string;
  email: string;
}

export interface CreateOptions extends RepoOptions, LongCallOptions, RuntimeOptions {
  /** The branch's exact name. Default: `coppice/<run id>`. */
  branch?: string;
  /** Where a new branch starts. Default: the source's HEAD. */
  from?: string;
  /**
   * The remote's branch that the work is meant for. It is fetched, and a new branch starts there unless `from` or `pr`
   * is given. `HEAD` stands for the setting `baseBranch`, or else the remote's default branch.
   */
  base?: string;
  /** A GitHub pull request or GitLab merge request to fetch. A new branch starts at its head, or at `from`. */
  pr?: number | string;
  /** Where `base` and `pr` are fetched from. Default: the setting `remote`, the only remote, or `origin`. */
  remote?: string;
  /** How long the remote may be silent; 0 for no limit. Default: 30 seconds. */
  fetchTimeout?: Duration;
  /** Whether the source's uncommitted work comes along. Default: true, unless `from`, `base` or `pr` is given. */
  replay?: boolean;
  /** How long to queue for a worktree that is held. Default: not at all. */
  wait?: Duration;
  /** Keeps the worktree held after this process exits, until it is ended or `ttl` passes. */
  detach?: boolean;
  /** Keeps the worktree held for as long as that process lives. Implies `detach`. */
  ownerPid?: number;
  /** Implies `detach`. Default: 24 hours, or no limit with `ownerPid`. */
  ttl?: Duration;
  /** What others are told that the holder is doing. Default: this process's program. */
  command?: string;
  /** The author and committer for this run alone. */
  identity?: GitIdentity;
}

/** `task`, `identity` and the run's settings, such as `ports` and `env`, default to those of the last run. */
export type AdoptOptions = Omit<
  CreateOptions,
  'branch' | 'from' | 'base' | 'pr' | 'remote' | 'fetchTimeout' | 'replay'
>;
