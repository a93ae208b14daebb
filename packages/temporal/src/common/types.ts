import type { GitIdentity } from '@coppice/provider';

export interface Place {
  /** What the workers call the repository: a key of their `repos`. */
  remote: string;
  branch: string;
}

/** As Temporal's `RetryPolicy`, with times in milliseconds. */
export interface Retry {
  maximumAttempts?: number;
  initialInterval?: number;
  maximumInterval?: number;
  backoffCoefficient?: number;
}

export interface FleetOptions {
  /** The one that the workers were given. Default: `coppice`. */
  taskQueue?: string;
  /** A worker that is silent for this many milliseconds is lost. Default: 30,000. */
  heartbeatTimeout?: number;
  /** For a remote that is away. Default: 30 attempts, from 1 to 30 seconds apart. */
  remoteRetry?: Retry;
}

export interface WorktreeOptions extends Place, FleetOptions {
  /** The remote's branch that a new branch starts from. Default: the setting `baseBranch`, or the remote's default. */
  base?: string;
  /** The message of the commit that takes what the steps left uncommitted. Default: `task`. */
  message?: string;
  task?: string;
  identity?: GitIdentity;
  /** How many times one step may lose its worker before the workflow fails. Default: 10. */
  maxMoves?: number;
}

export interface StepOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
  /** Seconds, or a time such as `10m`, for each attempt. Default: no limit. */
  timeout?: number | string;
  /** False makes a step of a command that fails, with its files, in place of COMMAND_FAILED. */
  reject?: boolean;
  /** For a command that fails or times out. Default: one attempt. */
  retry?: Retry;
}

export interface StepResult {
  exitCode: number;
  /** This and `stderr` have the last 8,192 characters. */
  stdout: string;
  stderr: string;
  /** Whether either had more. */
  truncated: boolean;
}

export interface Delivery {
  /** Null if the steps changed nothing, so that no branch was made. */
  branch: string | null;
  commit: string;
  /** `baseCommit..commit` is the run's work. */
  baseCommit: string;
  warnings: string[];
}
