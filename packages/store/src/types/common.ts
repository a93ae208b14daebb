import type { Holder, Logger } from '@coppice/core';
import type { RunEvent } from './engines.ts';
import type { Settings } from './settings.ts';

/** Seconds, or text with a unit: `90s`, `10m`, `24h`, `7d`. */
export type Duration = number | string;

export interface Progress {
  /** Such as `wait`, `replay`, `checkout`, `commit` or `remove`; `output` is a line from setup or teardown. Later releases may add steps. */
  step: string;
  message: string;
  /** Who is waited for, in the step `wait`. */
  holder?: Holder;
  /** The run that a create has taken the branch for, in the step `start`. */
  run?: { branch: string; runId: string };
}

export interface LongCallOptions {
  /** Cancels the call, which then rejects with CANCELLED and leaves nothing half-made. */
  signal?: AbortSignal;
  /** Called as each step begins. */
  onProgress?: (progress: Progress) => void;
}

export interface RepoOptions {
  /** Any folder of the clone or of one of its worktrees. Default: the current directory. */
  repo?: string;
}

export interface ProviderOptions {
  /** Default: `COPPICE_HOME`, or `~/.coppice`. */
  home?: string;
  logger?: Logger;
  /** Settings that take precedence over every settings file. */
  config?: Settings;
  /** Called at each step in the life of a run. It is not waited for, and what it throws is only logged. */
  onEvent?: (event: RunEvent) => unknown;
}

export interface ChangedFile {
  path: string;
  status: 'added' | 'modified' | 'deleted';
}
