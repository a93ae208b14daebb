// A lease says which run holds something, such as a branch or a lock. The folder that it is kept in is its slot.
//
// 1. Read the slot and judge its holder (read.ts, liveness.ts). If that is live, wait or refuse.
// 2. Write the new holder's record, its claim, under a new token, where no reader looks yet. So a lease never lacks its claim.
// 3. Rename it into place (slot.ts). The rename names the holder that was judged, so it fails if the slot has changed
//    hands since step 1, and then the steps begin again.
// 4. Kill the previous holder's workers. Only the winner may kill them, and it must do so before it touches the files.
// 5. Start the heartbeat, by which other hosts judge this holder, and by which it learns of a takeover (lease.ts).
// 6. Check the lease before each change to what it protects, and release it last.

import { setTimeout as sleep } from 'node:timers/promises';
import { CoppiceError, type Holder, throwIfAborted } from '@coppice/core';
import { identifyProcess, sendSignal, sharesPids, thisMachine, thisProcess } from '@coppice/processes';
import type { HolderRecord } from './claim.ts';
import { Lease } from './lease.ts';
import { describeHolder, type LeaseStatus, readLease } from './read.ts';
import { addClaim } from './shared.ts';
import { AGAIN, replaceHolder, retryAtSlot, takeFreeSlot } from './slot.ts';

export interface LeaseRequest {
  runId: string;
  command: string;
  /** Lets an integration recognise its own leases. */
  client?: string | undefined;
  /** For housekeeping, which takes a moment: others wait for this holder and are not refused. */
  brief?: boolean;
  /** The ending that the lease is taken for. */
  ending?: HolderRecord['ending'];
  /** Goes on with the lease of this same run: shares it, or replaces holders that have died, and keeps its expiry. */
  joins?: boolean;
  /** Allows the replacement of a live holder. */
  mayReplace?: (status: LeaseStatus) => boolean;
}

export interface WaitOptions {
  waitMs?: number | undefined;
  signal?: AbortSignal | undefined;
  /** Called once for each holder that is waited for. */
  onWait?: ((holder: Holder) => void) | undefined;
  /** Makes the error for a holder that outlasts the wait. */
  refuse: (status: LeaseStatus) => CoppiceError;
}

const BRIEF_WAIT_MS = 60_000;
const LONGEST_PAUSE_MS = 200;

export async function acquireLease(slot: string, request: LeaseRequest, options: WaitOptions): Promise<Lease> {
  const { waitMs = 0, signal, onWait, refuse } = options;
  const start = performance.now();
  let announced: string | undefined;
  for (;;) {
    throwIfAborted(signal);
    const result = tryLease(slot, request);
    if (result instanceof Lease) return result;
    const waited = performance.now() - start;
    if (waited >= Math.max(waitMs, result.claim.brief ? BRIEF_WAIT_MS : 0)) throw refuse(result);
    if (announced !== result.token && !result.claim.brief) onWait?.(result.holder);
    announced = result.token;
    await sleep(Math.min(2 + waited / 10, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2));
  }
}

/** Returns the lease, or the live holder that stands in the way. */
export function tryLease(slot: string, request: LeaseRequest): Lease | LeaseStatus {
  return retryAtSlot(slot, () => {
    const status = readLease(slot);
    const joined = request.joins && status?.claim.runId === request.runId ? status : undefined;
    const { expiresAt = null, ttlMs } = joined?.claim ?? {};
    const claim = { ...newClaim(request), expiresAt, ttlMs };
    // A holder may have outlived its expiry, and must not lose the lease to its own run.
    if (joined && joined.liveness !== 'dead' && !joined.claim.ending) {
      const name = addClaim(slot, joined.token, claim);
      return name === undefined ? AGAIN : new Lease(slot, joined.token, claim, undefined, name);
    }
    if (status?.liveness === 'live' && !request.mayReplace?.(status)) return status;
    const token = status ? replaceHolder(slot, status.token, claim) : takeFreeSlot(slot, claim);
    if (token === undefined) return AGAIN;
    if (status) endWorkers(status.claim);
    return new Lease(slot, token, claim, status);
  });
}

export function newClaim({ runId, command, client, ending, brief = false }: LeaseRequest): HolderRecord {
  return {
    runId,
    command,
    client,
    ending,
    since: new Date().toISOString(),
    machine: thisMachine(),
    owner: thisProcess(),
    beats: true,
    expiresAt: null,
    brief,
    commands: [],
    starting: null,
    workers: [],
  };
}

function endWorkers(claim: HolderRecord): void {
  if (!sharesPids(claim.machine)) return;
  for (const { pid, started } of claim.workers) {
    if (started !== null && identifyProcess(pid)?.started === started) sendSignal(-pid, 'SIGKILL');
  }
}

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
