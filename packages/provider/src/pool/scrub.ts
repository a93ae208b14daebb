import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifPresent, messageOf, readEntries, replaceRecord, statIfPresent } from '@coppice/core';
import { checkOutPaths, foldersOf, type Git } from '@coppice/git';
import { writeIndexFile } from '@coppice/git/index-entries';
import { listFilteredPaths } from '@coppice/git/loose-checkout';
import { thisMachine } from '@coppice/lease/processes';
import { FEW_FILES } from '../janitor/chores.ts';
import { matcherFor } from '../patterns.ts';
import { isInUse } from '../removal/in-use.ts';
import { cleanCaches, listCacheLinks, renewCaches } from './caches.ts';
import { describeWriter } from './conditions.ts';
import { SPARE_FORMAT, type SpareRecord } from './records.ts';
import { dropSlot, gitInSpare, homeOf, moveSlot, readSpare, readSpareIndex, type Slot } from './shelf.ts';
import { type SweepJob, sweepTree } from './sweep.ts';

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
    const { pidSpace } = thisMachine();
    if ((record.pidSpace ?? pidSpace) !== pidSpace) throw new Error("its run's processes cannot be seen");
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
  const index = readSpareIndex(slot, record);
  const paths = index.entries.map(({ path }) => path);
  const gitlinks = index.entries.filter(({ kind }) => kind === 'other').map(({ path }) => path);
  // What a filter writes can depend on anything, so its files are left for each worktree to check out itself.
  const filtered = new Set(record.hasFilters ? await listFilteredPaths(git, paths) : []);
  const job: SweepJob = {
    home: homeOf(slot),
    tree: git.cwd,
    aside: join(slot.path, 'aside'),
    checkedOutAt,
    dated: inherited?.dated,
    index,
    files: new Map(index.entries.map((entry) => [entry.path, entry])),
    folders: foldersOf(paths),
    unwanted: new Set([...gitlinks, ...filtered]),
    mayKeep: matcherFor(record.keep),
  };

  mkdirSync(job.aside);
  const swept = sweepTree(job);
  renewCaches(job.tree, swept.kept, job.aside);
  rmdirSync(job.aside);
  writeIndexFile(join(slot.path, 'index'), index);
  const restored = swept.missing.filter((path) => !filtered.has(path));
  await checkOutPaths(git, restored);
  const kept = await cleanCaches(job.home, git, swept.kept, record.sidecars ?? []);

  // Git compares whole seconds, so it could miss a change to a file that was written or moved just now.
  const watched = watchPaths(job.tree, ['.', ...job.folders, ...restored, ...swept.moved.slice(0, FEW_FILES)]);
  refuseStrays(job, kept);
  return { kept, links: listCacheLinks(job.tree, kept), watched, bytes: swept.bytes };
}

/** Those of `paths` that are there, each with its ctime. */
export function watchPaths(tree: string, paths: readonly string[]): [string, number][] {
  return paths.flatMap((path): [string, number][] => {
    const stats = statIfPresent(`${tree}/${path}`);
    return stats ? [[path, stats.ctimeMs]] : [];
  });
}

/** Until the last folder was replaced, a process in it could still reach the others. */
function refuseStrays({ tree, files, folders }: SweepJob, kept: readonly string[]): void {
  for (const folder of ['', ...folders]) {
    for (const { name } of ifPresent(() => readEntries(`${tree}/${folder}`)) ?? []) {
      const path = folder ? `${folder}/${name}` : name;
      if (!files.has(path) && !folders.has(path) && !kept.includes(path))
        throw new Error('it was written to in its scrub');
    }
  }
}

/** Git reads every file again that is of the same second as its index. An index of a later second spares it that. */
function outwaitSecond(time: number): Promise<void> {
  return sleep(Math.min(Math.max(Math.ceil(time / 1000) * 1000 + CLOCK_LAG_MS - Date.now(), 0), 1000 + CLOCK_LAG_MS));
}
