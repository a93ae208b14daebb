import type { LongCallOptions, RepoOptions } from './common.ts';
import type { Metadata } from './engines.ts';

export interface StatusOptions extends RepoOptions, Pick<LongCallOptions, 'signal'> {
  /** Only the runs of this task. Their conflicts with other runs are still named. */
  task?: string;
}

/** The state of the run's worktree, or one of the last three once that is gone. */
export type RunState = 'held' | 'idle' | 'abandoned' | 'preserved' | 'missing' | 'delivered' | 'applied' | 'merged';

export interface RunConflict {
  /** The run's target, or the branch of another run. */
  with: string;
  files: string[];
}

/** A branch that a run is working on, or has delivered. */
export interface RunStatus {
  branch: string;
  state: RunState;
  runId: string;
  task: string;
  command: string;
  metadata: Metadata;
  /** When the run began if it is held, and otherwise when it ended. */
  since: string;
  /** Null unless Coppice saw the command of a delivered run end. */
  exitCode: number | null;
  /** Null without a worktree. */
  path: string | null;
  /** Null unless the run is live. */
  ports: { base: number; count: number; named: Record<string, number> } | null;
  /** The last line that its command wrote; null unless it ran in the background. */
  lastLine: string | null;
  /** The branch that the work is meant for; null if there is none. */
  target: string | null;
  /** How many commits of the target the branch lacks; null if that cannot be told. */
  behind: number | null;
  /** The paths that the run's own work changes, committed or not. */
  files: string[];
  /** The target comes first. */
  conflicts: RunConflict[];
  /** The files that conflict with the target because the run built on work that you have not committed. */
  needsBaseline: string[];
  /** This clone has seen that its published run was taken over or ended elsewhere. The remote is not asked. */
  fenced: boolean;
}

export interface Status {
  /** Oldest first. */
  runs: RunStatus[];
  /** What could not be looked at. */
  warnings: string[];
}
