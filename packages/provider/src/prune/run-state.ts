import { basename, join } from 'node:path';
import { deleteTree } from '@coppice/core';
import { listOwnFolders } from '@coppice/core/own-entries';
import type { Clone } from '../clone/clone.ts';
import { listKnownClones } from '../clone/known-clones.ts';
import { branchKey } from '../clone/layout.ts';
import { equipmentRecords } from '../equip/record.ts';
import { pruneTaskFolders } from '../equip/tasks.ts';
import { worktreeRecords } from '../records/worktree-record.ts';
import { whileUnused } from './branches.ts';
import { measureDiskUsage } from './disk-usage.ts';
import { keep, type PruneJob, reclaim } from './job.ts';
import { listRecordKeys, pruneLeftover } from './leftovers.ts';

const REASON = 'the state of a run whose worktree is gone';

/** Every run leaves an empty task folder, so those go without a row. */
export async function pruneTasks(job: PruneJob, clone: Clone): Promise<void> {
  const { removed, kept } = await pruneTaskFolders(clone, {
    olderThanMs: job.olderThanMs ?? undefined,
    dryRun: job.dryRun,
  });
  for (const { path, bytes } of removed.filter(({ reason }) => reason === 'old')) {
    job.removed.push({ kind: 'task', path, branch: null, reason: 'older than the limit', bytes });
  }
  for (const { path } of kept.filter(({ reason }) => reason === 'has-content')) {
    keep(job, { kind: 'task', path, branch: null }, 'it has content, and goes only by --older-than');
  }
}

/** State goes with its worktree. It is left over only where a worktree's record was lost or set aside. */
export async function pruneRunState(job: PruneJob, clone: Clone): Promise<void> {
  const given = equipmentRecords.list(clone).records;
  const used = listRecordKeys(clone);
  for (const { branch, id, folder, tmpDir } of given.filter((one) => !used.has(branchKey(one.branch)))) {
    const folders = [folder, tmpDir].filter((path) => basename(path) === id);
    const bytes = folders.reduce((sum, path) => sum + measureDiskUsage(path), 0);
    await reclaim(job, { kind: 'leftover', path: folder, branch: null, reason: REASON, bytes }, () =>
      whileUnused(clone, branch, async () => {
        for (const path of folders) deleteTree(path);
        equipmentRecords.remove(clone, branch);
      }),
    );
  }
}

/** The state of runs in clones that were deleted. A folder does not say whose it is, so every clone must be heard. */
export async function pruneOrphanedRunState(job: PruneJob): Promise<void> {
  if (!job.all) return;
  const { home } = job.context;
  // Read before the records, since a record is written before its folder.
  const ids = listOwnFolders(join(home, 'runs'));
  const clones = listKnownClones(job.context);
  const hasUnheardClone = listOwnFolders(join(home, 'worktrees')).some(
    (key) => !clones.some((clone) => clone.key === key) && listOwnFolders(join(home, 'worktrees', key)).length > 0,
  );
  const lists = clones.flatMap((clone) => [worktreeRecords.list(clone), equipmentRecords.list(clone)]);
  if (hasUnheardClone || lists.some(({ unreadable }) => unreadable.length > 0)) return;
  const known = new Set(lists.flatMap(({ records }) => records.map(({ id }) => id)));
  for (const id of ids.filter((one) => !known.has(one))) await pruneLeftover(job, join(home, 'runs', id), REASON);
}
