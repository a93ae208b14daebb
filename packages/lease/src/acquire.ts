// A lease says which run holds something, such as a branch or a lock. The folder that it is kept in is its slot.
//
// 1. Read the slot and judge its holder (read.ts, liveness.ts). If that is live, wait or refuse.
// 2. Write the new claim under a new token, where no reader looks yet. So a lease never lacks its claim.
// 3. Rename it into place (slot.ts). The rename names the holder that was judged, so it fails if the slot has changed
//    hands since step 1, and then the steps begin again.
// 4. Kill the previous holder's workers. Not earlier, since only the winner may; not later, since they could still write.
// 5. Start the heartbeat, by which other hosts judge this holder, and by which it learns of a takeover (heartbeat.ts).
// 6. Check the lease before each change to what it protects, and release it last (lease.ts).
import { setTimeout as sleep } from 'node:timers/promises';
import { type CoppiceError, type Holder, throwIfAborted } from '@coppice/core';
import { identifyProcess, sendSignal, sharesPids, thisMachine, thisProcess } from '@coppice/processes';
import type { Claim } from './claim.ts';
import { Lease } from './lease.ts';
import { type LeaseStatus, readLease } from './read.ts';
import { AGAIN, replaceHolder, retryAtSlot, takeFreeSlot } from './slot.ts';

export interface LeaseRequest {
  runId: string;
  command: string;
  /** Lets an integration recognise its own leases. */
  client?: string | undefined;
  /** For housekeeping, which takes a moment: others wait for this holder and are not refused. */
  brief?: boolean;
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
    if (status?.liveness === 'live' && !request.mayReplace?.(status)) return status;
    const claim = newClaim(request);
    const token = status ? replaceHolder(slot, status.token, claim) : takeFreeSlot(slot, claim);
    if (token === undefined) return AGAIN;
    if (status) endWorkers(status.claim);
    return new Lease(slot, token, claim, status);
  });
}

export function newClaim({ runId, command, client, brief = false }: LeaseRequest): Claim {
  return {
    runId,
    command,
    client,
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

function endWorkers(claim: Claim): void {
  if (!sharesPids(claim.machine)) return;
  for (const { pid, started } of claim.workers) {
    if (started !== null && identifyProcess(pid)?.started === started) sendSignal(-pid, 'SIGKILL');
  }
}
