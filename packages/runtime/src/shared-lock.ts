import { AsyncLocalStorage } from 'node:async_hooks';
import { join, resolve } from 'node:path';
import { CoppiceError, type Holder, nameWithHash, printable, randomId, withCoppiceErrors } from '@coppice/core';
import {
  acquireLease,
  describeHolder,
  type Lease,
  type LeaseStatus,
  readLease,
  vacateIfClaimIsGone,
} from '@coppice/lease';
import { isRunning, listAncestry, listProcesses, sharesPids } from '@coppice/processes';
import { type ExecOptions, type ExecResult, readExecOptions } from './exec-options.ts';
import { machineFolder } from './machine-folder.ts';
import { createRunner } from './runner.ts';

/** A shared lock that is held. */
export interface HeldLock {
  /** Aborts with LEASE_LOST if the lock is taken away. */
  readonly signal: AbortSignal;
  /** Add these variables to a process that you start yourself, so that it can take the same lock again. */
  readonly env: Readonly<Record<string, string>>;
  /** Runs a program in the current directory, with no shell. It keeps the lock held even if this process dies. */
  exec(file: string, args?: readonly string[], options?: ExecOptions): Promise<ExecResult>;
}

export interface LockRequest {
  home: string;
  name: string;
  runId: string;
  command: string;
  waitMs: number;
  signal: AbortSignal | undefined;
  onWait: (holder: Holder) => void;
}

/** What `step` throws is passed on as it is. Commands that still run under the lock are ended before it is released. */
export async function underSharedLock<T>(request: LockRequest, step: (lock: HeldLock) => T | Promise<T>): Promise<T> {
  const { lease, token } = await withCoppiceErrors(() => acquire(request));
  const id = randomId();
  const runner = createRunner({ mark: `COPPICE_LOCK_ID=${id}`, lease });
  const open = (variables: Record<string, string>): HeldLock => ({
    signal: lease.signal,
    env: variables,
    exec: async (file, args = [], given = {}) => {
      const options = readExecOptions(given);
      const env = { ...process.env, ...options.env, ...variables, COPPICE_LOCK_ID: id };
      return withCoppiceErrors(() => runner.exec({ ...options, file, args, env, cwd: resolve(options.cwd ?? '.') }));
    },
  });
  try {
    return await tokens.run([...heldTokens(), token], () => step(open(lockVariables())));
  } finally {
    await withCoppiceErrors(() => runner.processes.endAll().finally(() => lease.release()));
  }
}

export function sharedLocksFolder(machine: string): string {
  return join(machine, 'locks');
}

async function acquire(request: LockRequest): Promise<{ lease: Lease; token: string }> {
  const { name, runId, command, signal, onWait } = request;
  const outermost = join(sharedLocksFolder(machineFolder(request.home)), nameWithHash(name));
  const deadline = performance.now() + request.waitMs;
  const refuse = ({ holder }: LeaseStatus): CoppiceError =>
    new CoppiceError('LOCK_HELD', `The lock "${printable(name)}" is held by ${describeHolder(holder)}.`, {
      hint: 'Try again later, or wait longer: without --wait there is no limit.',
      holder,
    });
  for (;;) {
    const slot = findSlot(outermost);
    const waitMs = deadline - performance.now();
    const lease = await acquireLease(slot, { runId, command }, { waitMs, signal, onWait, refuse });
    // The outer holder may have finished during the wait, and then the lock itself has to be taken.
    const token = findSlot(outermost) === slot ? readLease(slot)?.token : undefined;
    if (token !== undefined) return { lease, token };
    lease.release();
  }
}

/** Code that runs under the lock may take it again. It gets a slot named after the holder, so such callers take turns too. */
function findSlot(outermost: string): string {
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
  const commands = sharesPids(claim.machine) ? claim.commands.filter(isRunning) : [];
  const ancestry = commands.length > 0 ? listAncestry(listProcesses(), process.pid) : [];
  return ancestry.some(({ pid }) => commands.some((command) => command.pid === pid));
}

// Code and commands that run under a shared lock carry its token, and so can take that lock again.
const VARIABLE = 'COPPICE_LOCKS';
const tokens = new AsyncLocalStorage<string[]>();

function heldTokens(): string[] {
  return tokens.getStore() ?? process.env[VARIABLE]?.split(',').filter(Boolean) ?? [];
}

/** What tells a child process of the locks that are held. */
export function lockVariables(): Record<string, string> {
  return heldTokens().length > 0 ? { [VARIABLE]: heldTokens().join(',') } : {};
}
