// Archon never releases, and asks again from other provider objects, so these leases belong to the process.
import { realPath } from '@coppice/core';
import { readLease } from '@coppice/lease';
import type { Clone } from '@coppice/provider/clone/clone';
import { leaseSlot } from '@coppice/provider/clone/layout';
import type { Context } from '@coppice/provider/context';
import { worktreeRecords } from '@coppice/provider/records/worktree-record';
import { type Run, releaseHold, worktreeHeld } from '@coppice/provider/run/hold';
import { locateWorktree, lockRegistration } from '@coppice/provider/run/locate';
import type { AdapterOptions, RepoConfigLoader } from '../types.ts';

/** One provider object. */
export interface Adapter extends AdapterOptions {
  context: Context;
  loadConfig: RepoConfigLoader;
}

interface Held {
  run: Run;
  /** The provider that will not share it. */
  exclusiveTo: Adapter | undefined;
}

/** Both by lease slot. */
const held = new Map<string, Held>();
const queues = new Map<string, Promise<unknown>>();

/** This process's calls for one branch take effect one at a time, so that the second finds what the first made. */
export function inTurn<T>(clone: Clone, branch: string, call: () => Promise<T>): Promise<T> {
  const slot = leaseSlot(clone, branch);
  const result = (queues.get(slot) ?? Promise.resolve()).then(call);
  const settled: Promise<unknown> = result
    .catch(() => {})
    .then(() => queues.get(slot) === settled && queues.delete(slot));
  queues.set(slot, settled);
  return result;
}

/** The run by which this process holds the branch, if it does and its worktree is whole. Throws if that is not to be shared. */
export function findHeld(adapter: Adapter, clone: Clone, branch: string, purpose: 'use' | 'destroy'): Run | undefined {
  const slot = leaseSlot(clone, branch);
  const entry = held.get(slot);
  if (!entry) return undefined;
  const { run, exclusiveTo } = entry;
  const status = readLease(slot);
  if (!status || !run.lease.isHeld() || locateWorktree(clone, run.record).kind !== 'present') {
    letGo(run);
    return undefined;
  }
  const refused = purpose === 'use' ? exclusiveTo || adapter.exclusive : exclusiveTo && exclusiveTo !== adapter;
  if (refused) throw worktreeHeld(branch, status);
  return run;
}

export function keepHeld(adapter: Adapter, run: Run): void {
  if (adapter.lease === false) {
    letGo(run);
    return;
  }
  if (!process.listeners('exit').includes(letAllGo)) process.on('exit', letAllGo);
  held.set(leaseSlot(run.clone, run.branch), { run, exclusiveTo: adapter.exclusive ? adapter : undefined });
}

export async function releasePath(path: string): Promise<void> {
  const { run } = [...held.values()].find((entry) => entry.run.record.path === realPath(path)) ?? {};
  if (run) await inTurn(run.clone, run.branch, async () => letGo(run));
}

/** Does nothing to a later holder, in this process or another. */
export function letGo(run: Run): void {
  const { clone, branch, lease } = run;
  const slot = leaseSlot(clone, branch);
  if (held.get(slot)?.run.lease === lease) held.delete(slot);
  try {
    const record = lease.isHeld() ? worktreeRecords.read(clone, branch) : undefined;
    const gitDir = record?.state === 'released' ? locateWorktree(clone, record).gitDir : undefined;
    if (gitDir) lockRegistration(gitDir, undefined);
  } finally {
    releaseHold(run);
  }
}

function letAllGo(): void {
  for (const { run } of held.values()) {
    try {
      letGo(run);
    } catch {
      // The lease of a dead process stops nobody.
    }
  }
}
