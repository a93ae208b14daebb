import type { Checkpoint } from './checkpoints.ts';
import type { Duration, LongCallOptions, RepoOptions } from './common.ts';

/** The checkpoint that a take-over continues, as this clone now has it. Its `runId` is that of the run that took it. */
export interface TakenOver extends Checkpoint {
  remote: string;
}

export interface ListPublishedOptions extends RepoOptions, LongCallOptions {
  /** Default: the only remote, or `origin`. */
  remote?: string;
  /** Lists only this branch's run. */
  branch?: string;
  /** How long the remote may be silent; 0 for no limit. Default: 30 seconds. */
  fetchTimeout?: Duration;
}

/** A run that `takeOver` can continue. */
export interface PublishedRun {
  branch: string;
  remote: string;
  /** Its ref on the remote, and the commit that this has. */
  ref: string;
  commit: string;
  /** The run that last pushed it or took it over. */
  runId: string;
  /** Whether this clone holds it. */
  heldHere: boolean;
  /** These two describe its checkpoint. `createdAt` is an ISO 8601 time, by the clock of the machine that took it. */
  label: string | null;
  createdAt: string;
}
