import { CoppiceError } from '@coppice/core';
import { acquireLease } from './acquire.ts';
import type { Lease } from './lease.ts';
import { describeHolder, type LeaseStatus } from './read.ts';

export interface ShortLockRequest {
  runId: string;
  /** What the lock is taken for, as a waiter's error shows it. */
  purpose: string;
  waitMs?: number;
  signal?: AbortSignal | undefined;
}

/** Takes turns with other processes over one step. A dead holder is replaced at once. */
export async function withShortLock<T>(
  slot: string,
  { runId, purpose, waitMs, signal }: ShortLockRequest,
  step: (lock: Lease) => T | Promise<T>,
): Promise<T> {
  const refuse = ({ holder }: LeaseStatus): CoppiceError =>
    new CoppiceError('LOCK_HELD', `Gave up waiting for a lock that is held by ${describeHolder(holder)}.`, {
      hint: 'That process may be paused or stuck. Resume or end it, then try again.',
      holder,
    });
  const lock = await acquireLease(slot, { runId, command: purpose, brief: true }, { waitMs, signal, refuse });
  try {
    return await step(lock);
  } finally {
    lock.release();
  }
}
