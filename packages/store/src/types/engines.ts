import type { CoppiceError } from '@coppice/core';
import type { Checkpoint, Restored } from './checkpoints.ts';
import type { Duration, LongCallOptions, RepoOptions } from './common.ts';
import type { ByNameOptions, Outcome, Released, Removed } from './worktree.ts';

/** The caller's own notes on a run: any object that JSON can hold, of at most 64 KiB. */
export type Metadata = Record<string, unknown>;

/** What a create does with a branch that is there already. `fresh` saves its work, and then starts it anew. */
export type IfExists = 'continue' | 'fail' | 'fresh';

export interface AttachOptions extends RepoOptions, LongCallOptions {
  /** Must be the worktree's latest run, and one that has not been ended. */
  runId: string;
}

export interface RenewOptions extends ByNameOptions {
  /** From now. Default: as long as it was last given. */
  ttl?: Duration;
}

export interface Renewed {
  runId: string;
  branch: string;
  expiresAt: string;
  warnings: string[];
}

/** A step in a run's life that this provider has taken or seen. Later releases may add types. */
export type RunEvent = { at: string; runId: string; branch: string; repo: string; metadata: Metadata } & (
  | { type: 'created'; path: string; adopted: boolean }
  | { type: 'attached'; path: string }
  | { type: 'command-started'; pid: number; command: string[] }
  /** `exitCode` is null if the command was cancelled, or ended for a reason that `error` gives. */
  | { type: 'command-ended'; pid: number; command: string[]; exitCode: number | null; error: CoppiceError | null }
  | { type: 'checkpointed'; result: Checkpoint }
  | { type: 'restored'; result: Restored }
  | { type: 'renewed'; expiresAt: string }
  | { type: 'aborted'; reason: string }
  | { type: 'lease-lost' }
  | { type: 'finalized'; result: Outcome }
  | { type: 'discarded'; result: Removed }
  | { type: 'released'; result: Released }
  | { type: 'ending-failed'; error: CoppiceError }
);
