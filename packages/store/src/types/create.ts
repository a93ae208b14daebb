import type { Holder } from '@coppice/core';
import type { EndedProcess } from '@coppice/processes';
import type { BlockedCall } from '@coppice/runtime';
import type { Duration, LongCallOptions, RepoOptions } from './common.ts';
import type { IfExists, Metadata } from './engines.ts';
import type { WorktreeState } from './listing.ts';
import type { OutsideChanges } from './notices.ts';
import type { SandboxFields } from './sandbox.ts';
import type { RunSettings } from './settings.ts';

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
  /** Default: `continue`. */
  ifExists?: IfExists;
  /** Fetches the branch itself: continues it if only the remote has it, and fast-forwards it if it is behind. */
  pull?: boolean;
  /** Makes a retry safe: every create of the clone with this key gives a handle on one run. */
  key?: string;
  /** Stored with the run, and returned in lists and events. */
  metadata?: Metadata;
  /** Whether the source's uncommitted work comes along. Default: true, unless `from`, `base` or `pr` is given. */
  replay?: boolean;
  /** Starts a new branch with another run's work so far. It is that run's branch, or a checkpoint's id, ref or commit. */
  fork?: string;
  /** Continues the run on `branch` that this remote has, and fences its old holder. What this clone has of it is saved. */
  takeOver?: string;
  /** Takes a checkpoint this often while a command runs, if anything has changed. */
  checkpointEvery?: Duration;
  /** Pushes each of those, as `checkpoint()` does with this as its `push`. */
  checkpointPush?: boolean | string;
  /** Runs the install, without reading or filling its cache. */
  freshInstall?: boolean;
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

/** `task`, `identity`, `metadata` and the run's settings, such as `ports` and `env`, default to those of the last run. */
export type AdoptOptions = Omit<
  CreateOptions,
  | 'branch'
  | 'from'
  | 'base'
  | 'pr'
  | 'remote'
  | 'fetchTimeout'
  | 'replay'
  | 'ifExists'
  | 'pull'
  | 'key'
  | 'fork'
  | 'takeOver'
>;

/** The options of a create for what a run has beside its files. They are the strongest layer of settings. */
export interface RuntimeOptions extends RunSettings {
  /** Runs of one clone with the same key share `COPPICE_TASK_DIR`. Default: the branch. */
  task?: string;
  /** Inside tmux, sets `@coppice_run` on this process's pane until the run ends, as `coppice run` does. */
  tagPane?: boolean;
  /** Full paths that the engine's own program must write, should the run have a sandbox. It turns none on. */
  sandboxWrite?: string[];
  /** Lets `checkpointPush`, and a sandboxed run's own `git push`, publish a baseline. */
  pushBaseline?: boolean;
}

export interface OverlappingRun {
  runId: string;
  branch: string;
  command: string;
}

/** What happened around a run. */
export interface RunReport extends OutsideChanges {
  /** The calls of programs that were denied, oldest first. */
  blockedCalls: BlockedCall[];
  /** The other runs of the clone that were live at some time during this one. */
  overlappingRuns: OverlappingRun[];
  /** The processes that this ending ended. */
  endedProcesses: EndedProcess[];
}

export interface LockOptions extends LongCallOptions {
  /** How long to queue. Default: without limit. */
  wait?: Duration;
  /** What waiters are told that the holder is doing. Default: this process's program. */
  command?: string;
}

/** The latest run in a worktree. */
export interface RunInfo extends SandboxFields {
  runId: string;
  branch: string;
  /** The top of the worktree. */
  path: string;
  /** The root of the clone. */
  repo: string;
  state: WorktreeState;
  holder: Holder | null;
  task: string;
  metadata: Metadata;
  stateDir: string;
  taskDir: string;
  tmpDir: string;
  /** Null once the run has ended. */
  ports: { base: number; count: number; named: Record<string, number> } | null;
  /** The tmux pane, such as `%3`, while the run is live in one. */
  pane: string | null;
}
