import { join, resolve } from 'node:path';
import { CoppiceError, type Holder, nameWithHash, printable, randomId, withCoppiceErrors } from '@coppice/core';
import {
  acquireLease,
  describeHolder,
  type Lease,
  type LeaseStatus,
  readLease,
  sharesPids,
  vacateIfClaimIsGone,
} from '@coppice/lease';
import { isRunning, listLine, listProcesses, RunProcesses } from '@coppice/processes';
import { execute } from './exec.ts';
import { readExecOptions } from './exec-options.ts';
import { heldTokens, lockVariables, withToken } from './held-locks.ts';
import type { HeldLock } from './lock-types.ts';

export interface LockRequest {
  /** The machine's folder. */
  machine: string;
  name: string;
  runId: string;
  command: string;
  waitMs: number;
  signal: AbortSignal | undefined;
  onWait: (holder: Holder) => void;
}

export interface TakenLock {
  /** Runs a step as the lock's holder. */
  enter<T>(step: (lock: HeldLock) => T): T;
  /** Ends any command that is still running under it first. */
  release(): Promise<void>;
}

export async function takeSharedLock(request: LockRequest): Promise<TakenLock> {
  const { lease, token } = await acquire(request);
  const processes = new RunProcesses();
  return {
    enter: (step) => withToken(token, () => step(openLock(lease, processes))),
    release: () => processes.endAll().finally(() => lease.release()),
  };
}

async function acquire(request: LockRequest): Promise<{ lease: Lease; token: string }> {
  const { name, runId, command, signal, onWait } = request;
  const deadline = performance.now() + request.waitMs;
  const refuse = ({ holder }: LeaseStatus): CoppiceError =>
    new CoppiceError('LOCK_HELD', `The lock "${printable(name)}" is held by ${describeHolder(holder)}.`, {
      hint: 'Try again later, or wait longer: without --wait there is no limit.',
      holder,
    });
  for (;;) {
    const slot = findSlot(request);
    const waitMs = deadline - performance.now();
    const lease = await acquireLease(slot, { runId, command }, { waitMs, signal, onWait, refuse });
    // The outer holder may have finished during the wait, and then the lock itself has to be taken.
    const token = findSlot(request) === slot ? readLease(slot)?.token : undefined;
    if (token !== undefined) return { lease, token };
    lease.release();
  }
}

/** Callers inside a holder queue at a slot of that holder's own, so two of them at once still take turns. */
function findSlot({ machine, name }: LockRequest): string {
  const outermost = join(machine, 'locks', nameWithHash(name));
  for (let slot = outermost; ; ) {
    vacateIfClaimIsGone(slot);
    const status = readLease(slot);
    if (status?.liveness !== 'live' || !isInsideHolder(status)) return slot;
    slot = `${outermost}.${status.token}`;
  }
}

/** A tool in between may have cleared the environment, so being started by the holder's command counts too. */
function isInsideHolder({ token, claim }: LeaseStatus): boolean {
  if (heldTokens().includes(token)) return true;
  const commands = sharesPids(claim) ? claim.commands.filter(isRunning) : [];
  const line = commands.length > 0 ? listLine(listProcesses(), process.pid) : [];
  return line.some(({ pid }) => commands.some((command) => command.pid === pid));
}

function openLock(lease: Lease, processes: RunProcesses): HeldLock {
  const variables = lockVariables();
  const id = randomId();
  const host = { mark: `COPPICE_LOCK_ID=${id}`, lease, processes };
  return {
    signal: lease.signal,
    env: variables,
    exec: (file, args = [], given = {}) => {
      const options = readExecOptions(given);
      const env = { ...process.env, ...options.env, ...variables, COPPICE_LOCK_ID: id };
      return withCoppiceErrors(() => execute(host, { ...options, file, args, env, cwd: resolve(options.cwd ?? '.') }));
    },
  };
}
