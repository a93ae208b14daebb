import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { allOf, messageOf, replaceRecord, statIfPresent } from '@coppice/core';
import { checkOutPaths, foldersOf, type Git } from '@coppice/git';
import {
  FEW_PATHS,
  listFilteredPaths,
  listStaleEntries,
  listTrackedPaths,
  refreshIndex,
  refreshPaths,
} from '@coppice/git/loose-checkout';
import { FEW_FILES } from '../janitor/chores.ts';
import { matcherFor } from '../patterns.ts';
import { isInUse } from '../removal/in-use.ts';
import { cleanCaches } from './caches.ts';
import { describeWriter } from './conditions.ts';
import { SPARE_FORMAT, type SpareRecord } from './records.ts';
import { dropSlot, gitInSpare, homeOf, moveSlot, readSpare, type Slot } from './shelf.ts';
import { sweepTree } from './sweep.ts';

/** The clock of file systems lags the process's by up to a tick. */
const CLOCK_LAG_MS = 20;

/** Turns a used folder back into the checkout that it began as and marks it ready, or else drops it. */
export async function scrubSpare(used: Slot, tools: Pick<Git, 'env' | 'logger'>): Promise<void> {
  const slot = moveSlot(used, 'scrubbing');
  if (!slot) return;
  try {
    const record = readSpare(slot);
    if (!record) throw new Error('its record cannot be read');
    if (record.writer !== describeWriter()) throw new Error('it was checked out with another umask or user');
    if (isInUse(slot.path) !== false) throw new Error('a process still uses it');
    const seal = await restore(slot, record, gitInSpare(slot, record, tools));
    replaceRecord(join(slot.path, 'spare.json'), SPARE_FORMAT, { ...record, seal });
    moveSlot(slot, 'ready');
  } catch (error) {
    tools.logger.debug({ path: slot.path, why: messageOf(error) }, 'no spare');
    dropSlot(slot);
  }
}

async function restore(slot: Slot, record: SpareRecord, git: Git): Promise<SpareRecord['seal']> {
  const { inherited, checkedOutAt } = record;
  if (record.files > FEW_FILES && !inherited) await outwaitSecond(checkedOutAt);
  const thisSecond = Math.floor((Date.now() - CLOCK_LAG_MS) / 1000) * 1000;
  const [{ paths, gitlinks }, changed] = await allOf([listTrackedPaths(git), listStaleEntries(git)]);
  // What a filter writes can depend on anything, so its files are left for each worktree to check out itself.
  const filtered = new Set(record.hasFilters ? await listFilteredPaths(git, paths) : []);

  const [files, folders] = [new Set(paths), foldersOf(paths)];
  const suspect = inherited?.recent.filter((path) => files.has(path)) ?? paths;
  const place = { home: homeOf(slot), tree: git.cwd, checkedOutAt, mayKeep: matcherFor(record.keep) };
  const swept = sweepTree({
    ...place,
    files,
    folders,
    suspect,
    unclean: foldersOf(inherited?.kept ?? []),
    spoilt: [...changed, ...gitlinks, ...filtered],
  });
  const restored = swept.missing.filter((path) => !filtered.has(path));
  await checkOutPaths(git, restored);
  if (inherited && swept.moved.length <= FEW_PATHS) await refreshPaths(git, swept.moved);
  else if (!(await refreshIndex(git))) throw new Error('its files differ from its index');

  const kept = await cleanCaches(homeOf(slot), git, swept.kept, record.sidecars ?? []);
  const watched: [string, number][] = [];
  for (const path of new Set(['.', ...folders, ...suspect, ...swept.moved, ...restored])) {
    const stats = statIfPresent(`${git.cwd}/${path}`);
    // Git compares whole seconds, so it sees any further change to a file of an earlier one.
    if (stats && (stats.isDirectory() || stats.ctimeMs >= thisSecond)) watched.push([path, stats.ctimeMs]);
  }
  return { kept, watched, bytes: inherited?.bytes ?? swept.bytes };
}

/** Git reads every file again that is of the same second as its index. An index of a later second spares it that. */
function outwaitSecond(time: number): Promise<void> {
  return sleep(Math.min(Math.max(Math.ceil(time / 1000) * 1000 + CLOCK_LAG_MS - Date.now(), 0), 1000 + CLOCK_LAG_MS));
}
