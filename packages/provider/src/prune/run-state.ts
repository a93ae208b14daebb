import { join } from 'node:path';
import { listOwnFolders } from '@coppice/core';
import {
  branchKey,
  type Clone,
  equipmentRecords,
  listKnownClones,
  listRecordKeys,
  worktreeRecords,
} from '@coppice/store';
import {
  deleteOrKeepFolders,
  findFolderUsers,
  judgeUse,
  listKeptIds,
  listRunFolders,
  readKeptFolders,
  removeKeptFolders,
} from '../equipment/kept-folders.ts';
import { pruneTaskFolders } from '../equipment/prune-tasks.ts';
import { whileUnused } from './branches.ts';
import { keep, keepOnFailure, listRemoved, measurePaths, type PruneJob, removeAndList } from './job.ts';
import { pruneLeftover } from './leftovers.ts';

const REASON = 'the state of a run whose worktree is gone';
const IN_USE = 'the state of a run that has ended, in use by a process that was left running';

/** Every run leaves an empty task folder, so those go without a row. */
export async function pruneTasks(job: PruneJob, clone: Clone): Promise<void> {
  const { olderThanMs, dryRun } = job;
  const { removed, kept } = await pruneTaskFolders(clone, { olderThanMs: olderThanMs ?? undefined, dryRun });
  for (const { path, bytes } of removed.filter(({ reason }) => reason === 'old')) {
    listRemoved(job, { kind: 'task', path, branch: null, reason: 'older than the limit', bytes });
  }
  for (const { path } of kept.filter(({ reason }) => reason === 'has-content')) {
    keep(job, { kind: 'task', path, branch: null }, 'it has content, and goes only by --older-than');
  }
}

/** State goes with its worktree. It is left over only where a worktree's record was lost or set aside. */
export async function pruneRunState(job: PruneJob, clone: Clone): Promise<void> {
  const given = equipmentRecords.list(clone).records;
  const used = listRecordKeys(clone);
  for (const one of given.filter(({ branch }) => !used.has(branchKey(branch)))) {
    const subject = { kind: 'leftover', path: one.folder, branch: null };
    if (findFolderUsers(one).length > 0) keep(job, subject, IN_USE);
    else {
      await removeAndList(job, { ...subject, reason: REASON, bytes: measurePaths(listRunFolders(one)) }, () =>
        whileUnused(clone, one.branch, () => {
          deleteOrKeepFolders(job.context, one);
          equipmentRecords.remove(clone, one.branch);
        }),
      );
    }
  }
}

/**
 * The state that was kept for a process, and that of runs in clones that were deleted. A folder does not say whose it
 * is, so for the latter the records of every clone must be read.
 */
export async function pruneOrphanedRunState(job: PruneJob): Promise<void> {
  await pruneKeptFolders(job);
  if (!job.all) return;
  const { home } = job.context;
  // Read before the records, since a record is written before its folder.
  const ids = listOwnFolders(join(home, 'runs'));
  const clones = listKnownClones(job.context);
  const hasUnknownClone = listOwnFolders(join(home, 'worktrees')).some(
    (key) => !clones.some((clone) => clone.key === key) && listOwnFolders(join(home, 'worktrees', key)).length > 0,
  );
  const lists = clones.flatMap((clone) => [worktreeRecords.list(clone), equipmentRecords.list(clone)]);
  if (hasUnknownClone || lists.some(({ unreadable }) => unreadable.length > 0)) return;
  const known = new Set([...lists.flatMap(({ records }) => records.map(({ id }) => id)), ...listKeptIds(home)]);
  for (const id of ids.filter((one) => !known.has(one))) await pruneLeftover(job, join(home, 'runs', id), REASON);
}

async function pruneKeptFolders(job: PruneJob): Promise<void> {
  const { home } = job.context;
  for (const id of listKeptIds(home)) {
    const subject = { kind: 'leftover', path: join(home, 'runs', id), branch: null };
    await keepOnFailure(job, subject, async () => {
      const kept = readKeptFolders(home, id);
      if (!kept) return;
      const use = judgeUse(kept);
      const isOld = job.olderThanMs !== null && Date.now() - Date.parse(kept.since) >= job.olderThanMs;
      if (use === 'used') return keep(job, subject, IN_USE);
      if (use === 'unknown' && !isOld) {
        return keep(job, subject, 'a process on another host or in a container may use it; it goes by --older-than');
      }
      const bytes = measurePaths(listRunFolders(kept));
      await removeAndList(job, { ...subject, reason: REASON, bytes }, () => removeKeptFolders(home, kept));
    });
  }
}
