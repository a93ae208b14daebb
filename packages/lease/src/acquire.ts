import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, type CoppiceError, type Holder, throwIfAborted } from '@coppice/core';
import { identifyProcess, thisMachine, thisProcess } from '@coppice/processes';
import type { Claim } from './claim.ts';
import { Lease } from './lease.ts';
import { type LeaseStatus, readLease, sharesPids } from './read.ts';
import { AGAIN, retryAtSlot } from './retry.ts';
import { replaceHolder, takeFreeSlot } from './slot.ts';

export interface LeaseRequest {
  runId: string;
  command: string;
  /** Lets an integration recognise its own leases. */
  client?: string | undefined;
  /** Housekeeping: others wait for this holder and are not refused. */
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
  if (!sharesPids(claim)) return;
  for (const { pid, started } of claim.workers) {
    if (started !== null && identifyProcess(pid)?.started === started) attempt(() => process.kill(-pid, 'SIGKILL'));
  }
}
