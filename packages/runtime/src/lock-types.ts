import type { ExecOptions, ExecResult } from './exec-types.ts';

/** A shared lock that is held. */
export interface HeldLock {
  /** Aborts with LEASE_LOST if the lock is taken away. */
  readonly signal: AbortSignal;
  /** Add these variables to a process that you start yourself, so that it can take the same lock again. */
  readonly env: Readonly<Record<string, string>>;
  /** Runs a program in the current directory, with no shell. It keeps the lock held even if this process dies. */
  exec(file: string, args?: readonly string[], options?: ExecOptions): Promise<ExecResult>;
}
