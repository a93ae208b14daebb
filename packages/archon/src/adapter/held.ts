// The worktrees that this process holds. Archon never releases one, and asks again from other provider objects, so they
// belong to the process and not to a provider.
import { attemptOrLog, realPath } from '@coppice/core';
import {
  type Clone,
  type Context,
  heldError,
  isIntact,
  letGo,
  type Run,
  type Started,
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
  exclusiveTo?: Adapter | undefined;
  /** Set while any is running. */
  workflows?: Workflows;
}

/** The workflows that share one run. */
export interface Workflows extends Started {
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

/** Both by `keyOf`. */
const held = new Map<string, Held>();
const queues = new Map<string, Promise<unknown>>();

/** This process's calls for one branch take effect one at a time, so that the second finds what the first made. */
export function inTurn<T>(clone: Clone, branch: string, call: () => Promise<T>): Promise<T> {
  const key = keyOf({ clone, branch });
  const result = (queues.get(key) ?? Promise.resolve()).then(call);
  const settled: Promise<unknown> = Promise.allSettled([result]).then(
    () => queues.get(key) === settled && queues.delete(key),
  );
  queues.set(key, settled);
  return result;
}

/** The run by which this process holds the branch, if it does and its worktree is whole. Throws if that is not to be shared. */
export function findHeld(adapter: Adapter, clone: Clone, branch: string, purpose: 'use' | 'destroy'): Run | undefined {
  const entry = readHeld(clone, branch);
  const error = entry && heldError(entry.run);
  if (!entry || !error) return undefined;
  const { run, exclusiveTo, workflows } = entry;
  const refused =
    purpose === 'use' ? exclusiveTo || adapter.exclusive : workflows || (exclusiveTo && exclusiveTo !== adapter);
  if (refused) throw error;
  return run;
}

/** Drops a lease that was lost, or whose worktree is no longer whole. */
export function readHeld(clone: Clone, branch: string): Held | undefined {
  const entry = held.get(keyOf({ clone, branch }));
  if (!entry || isIntact(entry.run)) return entry;
  release(entry.run);
  return undefined;
}

export function leaseTerm({ lease, exclusive }: Adapter): LeaseTerm {
  if (lease === false) return 'call';
  return lease || exclusive ? 'process' : DEFAULT_TERMS[findHost()];
}

export function remember(entry: Held): void {
  if (!process.listeners('exit').includes(releaseAll)) process.on('exit', releaseAll);
  held.set(keyOf(entry.run), entry);
}

/** A running workflow keeps the lease until it is over. */
export async function releasePath(path: string): Promise<void> {
  const { run } = [...held.values()].find((entry) => entry.run.record.path === realPath(path)) ?? {};
  if (!run) return;
  await inTurn(run.clone, run.branch, async () => {
    const entry = readHeld(run.clone, run.branch);
    if (entry?.workflows) entry.workflows.keepsLease = false;
    else if (entry) release(entry.run);
  });
}

export function release(run: Run): void {
  if (held.get(keyOf(run))?.run === run) held.delete(keyOf(run));
  letGo(run);
}

function releaseAll(): void {
  for (const { run } of held.values())
    attemptOrLog(run.clone.context.logger, 'could not give up a lease', () => release(run));
}

function keyOf({ clone, branch }: Pick<Run, 'clone' | 'branch'>): string {
  return `${clone.commonDir}\0${branch}`;
}
