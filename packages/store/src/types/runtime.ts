import type { Holder } from '@coppice/core';
import type { EndedProcess } from '@coppice/processes';
import type { BlockedCall } from '@coppice/runtime';
import type { Duration, LongCallOptions } from './common.ts';
import type { WorktreeState } from './listing.ts';
import type { RunSettings } from './settings.ts';

/** The options of a create for what a run has beside its files. They are the strongest layer of settings. */
export interface RuntimeOptions extends RunSettings {
  /** Runs of one clone with the same key share `COPPICE_TASK_DIR`. Default: the branch. */
  task?: string;
  /** Inside tmux, sets `@coppice_run` on this process's pane until the run ends, as `coppice run` does. */
  tagPane?: boolean;
}

export interface OverlappingRun {
  runId: string;
  branch: string;
  command: string;
}

/** What happened around a run. */
export interface RunReport {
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
export interface RunInfo {
  runId: string;
  branch: string;
  /** The top of the worktree. */
  path: string;
  /** The root of the clone. */
  repo: string;
  state: WorktreeState;
  holder: Holder | null;
  task: string;
  stateDir: string;
  taskDir: string;
  tmpDir: string;
  /** Null once the run has ended. */
  ports: { base: number; count: number; named: Record<string, number> } | null;
  /** The tmux pane, such as `%3`, while the run is live in one. */
  pane: string | null;
}
