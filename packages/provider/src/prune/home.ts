import { join } from 'node:path';
import { DAY_MS, isPresent, listOwnFolders, listRecordFiles, readRecord, statIfPresent } from '@coppice/core';
import { cloneAt, STORED, storedFile, trashFolder } from '@coppice/store';
import { emptyRemovedFolder } from '../pool/removed-folder.ts';
import { TRASH_DAYS } from '../removal/trash.ts';
import { keep, keepOnFailure, type PruneJob } from './job.ts';
import { pruneLeftover } from './leftovers.ts';

export async function pruneTrash(job: PruneJob): Promise<void> {
  const folder = trashFolder(job.context.home);
  for (const path of listOwnFolders(folder).map((name) => join(folder, name))) {
    await keepOnFailure(job, { kind: 'trash', path, branch: null }, async () => {
      const record = readRecord(storedFile(STORED.trash, path), STORED.trash);
      // An entry has no record if making it or deleting it was cut off.
      const since = record ? Date.parse(record.createdAt) : (statIfPresent(path)?.mtimeMs ?? Date.now());
      if (!(Date.now() - since >= TRASH_DAYS * DAY_MS)) return;
      const origin = record ? ` of ${record.branch}` : '';
      await pruneLeftover(job, path, `trash${origin}, older than ${TRASH_DAYS} days`, 'trash');
    });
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
