// What holds no work: what a killed process left, and the records of clones that are gone.

import { join } from 'node:path';
import {
  deleteTree,
  isPresent,
  listFolder,
  listOwnFolders,
  listRecordFiles,
  randomId,
  readRecord,
  statIfPresent,
} from '@coppice/core';
import { Lease, readLease, tryLease } from '@coppice/lease';
import { type Clone, cloneAt, leasesFolder, listRecordKeys, STORED } from '@coppice/store';
import { emptyRemovedFolder } from '../pool/removed-folder.ts';
import { keep, keepOnFailure, measurePaths, type PruneJob, removeAndList } from './job.ts';

/** No lease covers a draft. One that is being written is renamed within milliseconds. */
const DRAFT_AGE_MS = 10 * 60_000;

/** Leases and scratch folders of branches that have no worktree. */
export async function pruneDeadLeases(job: PruneJob, clone: Clone): Promise<void> {
  const scratch = join(clone.store, 'scratch');
  const keys = new Set([...listOwnFolders(leasesFolder(clone)), ...listOwnFolders(scratch)]);
  for (const key of listRecordKeys(clone)) keys.delete(key);
  for (const key of keys) {
    const slot = join(leasesFolder(clone), key);
    const subject = { kind: 'lease', path: slot, branch: null };
    await keepOnFailure(job, subject, async () => {
      const status = readLease(slot);
      if (status?.liveness === 'live') return;
      const reason = status ? `its holder, run ${status.holder.runId}, is gone` : 'left by a command that was cut off';
      const bytes = measurePaths([slot, join(scratch, key)]);
      await removeAndList(job, { ...subject, reason, bytes }, () => clearLease(clone, key));
    });
  }
}

export async function pruneCloneLeftovers(job: PruneJob, { store, context, key }: Clone): Promise<void> {
  await pruneDrafts(job, store);
  for (const name of listOwnFolders(store)) await pruneDrafts(job, join(store, name));
  const worktrees = join(context.home, 'worktrees', key);
  for (const name of listOwnFolders(worktrees).filter((entry) => /\.removed-[0-9a-z]{10}$/.test(entry))) {
    await pruneLeftover(job, join(worktrees, name), 'a removed worktree that was not fully deleted');
  }
}

export async function pruneDrafts(job: PruneJob, folder: string): Promise<void> {
  for (const name of listFolder(folder).filter((entry) => /\.[0-9a-z]{10}\.tmp$/.test(entry))) {
    const path = join(folder, name);
    const age = Date.now() - (statIfPresent(path)?.mtimeMs ?? Date.now());
    if (age >= DRAFT_AGE_MS) await pruneLeftover(job, path, 'a draft of a command that was cut off');
  }
}

export function pruneLeftover(job: PruneJob, path: string, reason: string, kind = 'leftover'): Promise<void> {
  const entry = { kind, path, branch: null, reason, bytes: measurePaths([path]) };
  return removeAndList(job, entry, () => deleteTree(path));
}

function clearLease(clone: Clone, key: string): boolean {
  const lease = tryLease(join(leasesFolder(clone), key), { runId: randomId(), command: 'coppice prune', brief: true });
  if (!(lease instanceof Lease)) return false;
  try {
    deleteTree(join(clone.store, 'scratch', key));
    return true;
  } finally {
    lease.release();
  }
}

/** A clone that is gone is remembered for as long as the home has a worktree of it. */
export async function forgetLostClones(job: PruneJob): Promise<void> {
  const { context } = job;
  const folder = join(context.home, 'clones');
  for (const name of job.all ? listRecordFiles(folder) : []) {
    const file = join(folder, name);
    await keepOnFailure(job, { kind: 'clone', path: file, branch: null }, async () => {
      const known = readRecord(file, STORED.clone);
      if (!known || isPresent(known.commonDir)) return;
      const { key, root } = cloneAt(context, known.commonDir);
      const path = join(context.home, 'worktrees', key);
      if (listOwnFolders(path).length === 0) await pruneLeftover(job, file, `the record of ${root}, which is gone`);
      else keep(job, { kind: 'clone', path, branch: null }, `worktrees of ${root}, which was moved or deleted`);
    });
  }
}

/** Waits for what is otherwise left to the janitor, so that the space is free when prune returns. */
export function finishDeleting({ context, dryRun }: PruneJob): void {
  if (!dryRun) emptyRemovedFolder(context.home, context.logger);
}
