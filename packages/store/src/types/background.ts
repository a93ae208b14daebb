import type { ErrorCode } from '@coppice/core';
import type { LongCallOptions, RepoOptions } from './common.ts';
import type { Outcome, Released } from './worktree.ts';

export interface LogsOptions extends RepoOptions, Pick<LongCallOptions, 'signal'> {
  /** Default: the branch's latest background run. */
  runId?: string;
  /** Go on until the run has ended. */
  follow?: boolean;
  /** Gets the bytes as they are read, in place of the result's `output`. Reading waits for its promise. */
  onOutput?: (bytes: Uint8Array) => unknown;
}

export interface Logs {
  branch: string;
  runId: string;
  running: boolean;
  /** The command's stdout and stderr with Coppice's own remarks, in the order in which they were written. */
  output: string;
  /** Whether older output had been dropped before it was read. */
  truncated: boolean;
  warnings: string[];
}

export type WaitOptions = RepoOptions & Pick<LongCallOptions, 'signal'>;

export interface Stopped {
  branch: string;
  runId: string;
  /** Set if the run was finalized. */
  outcome: Outcome | null;
  /** Set if its worktree was kept, as with `--keep`. */
  released: Released | null;
}

export interface EndedRun extends Stopped {
  /** The status that `coppice run` would have exited with. */
  exitCode: number;
  /** Set if the run could not end as it should. It has the fields of a `CoppiceError`. */
  error: { code: ErrorCode; message: string; hint: string } | null;
}

export interface Waited {
  /** In the order in which they were named. */
  runs: EndedRun[];
  /** The first of their statuses that is not 0, or else 0. */
  exitCode: number;
  warnings: string[];
}
