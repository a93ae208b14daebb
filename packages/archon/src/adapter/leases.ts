// Archon never releases, and asks again from other provider objects, so these leases belong to the process.
import { realPath } from '@coppice/core';
import { readLease } from '@coppice/lease';
import {
  type Clone,
  type Context,
  type Equipment,
  leaseSlot,
  locateWorktree,
  lockRegistration,
  type Run,
  releaseHold,
  worktreeHeld,
  worktreeRecords,
} from '@coppice/provider/adapter';
import type { AdapterOptions, RepoConfigLoader } from '../common/types.ts';
import { findHost, type Host } from './host.ts';

/** One provider object. */
export interface Adapter extends AdapterOptions {
  context: Context;
  loadConfig: RepoConfigLoader;
}

export interface Held {
  run: Run;
  /** The provider that will not share it. */
  exclusiveTo: Adapter | undefined;
  /** Set while any is running. */
  workflows?: Workflows;
}

/** The workflows that share one run. */
export interface Workflows {
  run: Run;
  equipment: Equipment;
  count: number;
  /** Whether the process goes on holding the worktree after the last of them. */
  keepsLease: boolean;
}

/** How long a provider holds a worktree: for its own call, while Archon's steps work in it, or until this process ends. */
export type LeaseTerm = 'call' | 'steps' | 'process';

const DEFAULT_TERMS: Record<Host, LeaseTerm> = {
  wrapped: 'call',
  server: 'steps',
  command: 'process',
  other: 'process',
};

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
  const entry = readHeld(clone, branch);
  const status = entry && readLease(leaseSlot(clone, branch));
  if (!entry || !status) return undefined;
  const { run, exclusiveTo, workflows } = entry;
  const refused =
    purpose === 'use' ? exclusiveTo || adapter.exclusive : workflows || (exclusiveTo && exclusiveTo !== adapter);
  if (refused) throw worktreeHeld(branch, status);
  return run;
}

/** Drops a lease that was lost, or whose worktree is no longer whole. */
export function readHeld(clone: Clone, branch: string): Held | undefined {
  const entry = held.get(leaseSlot(clone, branch));
  if (!entry || (entry.run.lease.isHeld() && locateWorktree(clone, entry.run.record).kind === 'present')) return entry;
  letGo(entry.run);
  return undefined;
}

export function leaseTerm({ lease, exclusive }: Adapter): LeaseTerm {
  if (lease === false) return 'call';
  return lease || exclusive ? 'process' : DEFAULT_TERMS[findHost()];
}

export function keepHeld(adapter: Adapter, run: Run): void {
  remember({ run, exclusiveTo: adapter.exclusive ? adapter : undefined });
}

export function remember(entry: Held): void {
  if (!process.listeners('exit').includes(letAllGo)) process.on('exit', letAllGo);
  held.set(leaseSlot(entry.run.clone, entry.run.branch), entry);
}

/** A running workflow keeps the lease until it is over. */
export async function releasePath(path: string): Promise<void> {
  const { run } = [...held.values()].find((entry) => entry.run.record.path === realPath(path)) ?? {};
  if (!run) return;
  await inTurn(run.clone, run.branch, async () => {
    const entry = readHeld(run.clone, run.branch);
    if (entry?.workflows) entry.workflows.keepsLease = false;
    else if (entry) letGo(entry.run);
  });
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
