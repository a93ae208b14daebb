import { mkdirSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { attemptOrLog, CoppiceError, printable, randomId, removeFile, statIfPresent } from '@coppice/core';
import { readLease } from '@coppice/lease';
import { type Clone, type Finding, type Hold, holdBriefly, leaseSlot } from '@coppice/store';
import { withHold } from '../equipment/with-hold.ts';

/** A finding, with its repair if there is one that can lose nothing. A repair may return warnings. */
export interface Problem extends Pick<Finding, 'problem' | 'message' | 'hint' | 'path'> {
  branch?: string | null;
  repair?: (() => Promise<string[] | undefined> | undefined) | undefined;
}

/** Runs a repair under the branch's lease, and returns its warnings. */
export async function underLease(clone: Clone, branch: string, repair: (hold: Hold) => unknown): Promise<string[]> {
  const hold = holdBriefly(clone, branch, 'coppice doctor');
  if (!hold) throw stillInUse(branch);
  await withHold(hold, repair);
  return hold.warnings;
}

/** As `underLease`, but also repairs under a live lease that has no process, since the damage keeps that from being ended. */
export async function unlessRunning(clone: Clone, branch: string, repair: () => Promise<string[]>): Promise<string[]> {
  const lease = readLease(leaseSlot(clone, branch));
  if (lease?.liveness === 'live' && lease.holder.pid === null) return repair();
  return underLease(clone, branch, async ({ warnings }) => warnings.push(...(await repair())));
}

/** Takes a damaged file out of git's way, and keeps it unless it is empty. */
export function setAside(clone: Clone, file: string): undefined {
  if (statIfPresent(file)?.size) renameSync(file, join(damagedFolder(clone), `${basename(file)}.${randomId()}`));
  else removeFile(file);
}

/** Makes the folder too. */
export function damagedFolder({ store }: Clone): string {
  const folder = join(store, 'damaged');
  mkdirSync(folder, { recursive: true });
  return folder;
}

export function stillInUse(name: string): CoppiceError {
  return new CoppiceError('WORKTREE_HELD', `A run may still be using ${printable(name)}.`, {
    hint: 'Try again once it has ended.',
  });
}

export function mayBeHeld(clone: Clone, branch: string): boolean {
  // An unreadable lease is a finding of its own.
  const isFree = (): boolean => readLease(leaseSlot(clone, branch))?.liveness !== 'live';
  return !attemptOrLog(clone.context.logger, 'could not read a lease', isFree);
}
