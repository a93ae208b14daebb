import { join } from 'node:path';
import { readEntriesIfAllowed, UNREADABLE } from '@coppice/capture';
import {
  attemptOrLog,
  ignoreCodes,
  listFolder,
  listOwnFolders,
  measureDiskUsage,
  randomId,
  removeIfEmpty,
  statIfPresent,
} from '@coppice/core';
import { withShortLock } from '@coppice/lease';
import type { Clone } from '@coppice/store';
import { emptyRemovedFolder, moveAside } from '../pool/removed-folder.ts';
import { listLiveRuns } from './equipment.ts';
import { pruneLock, tasksFolder } from './tasks.ts';

export interface TaskFolder {
  path: string;
  /** The disk space that removing it frees; 0 for one that is kept. */
  bytes: number;
  /** `empty` and `old` ones are removed; `in-use` and `has-content` ones are kept. */
  reason: 'empty' | 'old' | 'in-use' | 'has-content';
}

type Rules = { olderThanMs?: number | undefined; dryRun?: boolean | undefined };
type Sorted = { removed: TaskFolder[]; kept: TaskFolder[] };

/** Removes a clone's task folders that are empty or past `olderThanMs`, and never one that a live run uses. */
export async function pruneTaskFolders(clone: Clone, { olderThanMs, dryRun }: Rules = {}): Promise<Sorted> {
  const paths = listOwnFolders(tasksFolder(clone)).map((name) => join(tasksFolder(clone), name));
  // Measured before the lock is taken, since that may be slow.
  const measured = paths.map((path) => ({ path, newest: olderThanMs === undefined ? 0 : findNewest(path) }));
  const { home, logger } = clone.context;
  const remove = (path: string): unknown =>
    attemptOrLog(logger, 'could not remove a task folder', () => removeIfEmpty(path) || moveAside(home, path));
  const prune = (): Sorted => {
    const inUse = new Set(listLiveRuns(clone).map(({ taskDir }) => taskDir));
    const result: Sorted = { removed: [], kept: [] };
    for (const { path, newest } of measured) {
      const used = Math.max(newest, statIfPresent(path)?.mtimeMs ?? 0);
      const isOld = olderThanMs !== undefined && Date.now() - Math.floor(used) >= olderThanMs;
      const isEmpty = ignoreCodes(UNREADABLE, () => listFolder(path).length) === 0;
      const reason = inUse.has(path) ? 'in-use' : isEmpty ? 'empty' : isOld ? 'old' : 'has-content';
      const isWanted = reason === 'in-use' || reason === 'has-content';
      const bytes = isWanted ? 0 : measureDiskUsage(path);
      result[!isWanted && (dryRun || remove(path)) ? 'removed' : 'kept'].push({ path, bytes, reason });
    }
    return result;
  };
  if (dryRun || paths.length === 0) return prune();
  const result = await withShortLock(pruneLock(clone), { runId: randomId(), purpose: 'pruning task folders' }, prune);
  if (result.removed.some(({ reason }) => reason === 'old')) emptyRemovedFolder(home);
  return result;
}

/** The last time that anything in it changed. */
function findNewest(path: string): number {
  const stats = ignoreCodes(UNREADABLE, () => statIfPresent(path));
  const entries = stats?.isDirectory() ? readEntriesIfAllowed(path) : [];
  return entries.reduce((newest, { name }) => Math.max(newest, findNewest(join(path, name))), stats?.mtimeMs ?? 0);
}
