import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, messageOf, readEntries, statIfPresent } from '@coppice/core';
import { checkOutPaths, foldersOf, type Git, listFilteredPaths, writeIndexFile } from '@coppice/git';
import { isInUse, thisMachine } from '@coppice/processes';
import { matcherFor, type SpareRecord, waitForNextSecond } from '@coppice/store';
import { cleanCaches, listCacheLinks, renewCaches } from './caches.ts';
import { type CleanJob, cleanFolder } from './clean-folder.ts';
import { describeWriter } from './conditions.ts';
import { findOldestTime } from './file-times.ts';
import { repairCopy } from './installs/spare.ts';
import { FEW_FILES } from './removed-folder.ts';
import {
  changeState,
  dropSpare,
  gitInSpare,
  homeOf,
  readSpare,
  readSpareIndex,
  type SpareFolder,
  writeSpare,
} from './spare-folders.ts';
import { mayHaveUnseenUser } from './unseen-processes.ts';

/** Turns a used folder back into the checkout that it began as and marks it ready, or else drops it. */
export async function scrubSpare(used: SpareFolder, tools: Pick<Git, 'env' | 'logger'>): Promise<void> {
  const spareFolder = changeState(used, 'scrubbing');
  if (!spareFolder) return;
  try {
    const record = readSpare(spareFolder);
    if (!record) throw new Error('its record cannot be read');
    if (record.writer !== describeWriter()) throw new Error('it was checked out with another umask or user');
    const { pidSpace } = thisMachine();
    if ((record.pidSpace ?? pidSpace) !== pidSpace) throw new Error("its run's processes cannot be seen");
    if (isInUse(spareFolder.path) !== false) throw new Error('a process still uses it');
    await repairCopy(spareFolder, tools.logger);
    const seal = await restore(spareFolder, record, gitInSpare(spareFolder, record, tools));
    const inherited = record.inherited && { ...record.inherited, folders: undefined };
    writeSpare(spareFolder, { ...record, inherited, seal });
    changeState(spareFolder, 'ready');
  } catch (error) {
    tools.logger.debug({ path: spareFolder.path, why: messageOf(error) }, 'no spare');
    dropSpare(spareFolder);
  }
}

async function restore(spareFolder: SpareFolder, record: SpareRecord, git: Git): Promise<SpareRecord['seal']> {
  const { inherited, checkedOutAt } = record;
  // Git rereads every file that is of the same second as its index, so the new index gets a later one.
  if (record.files > FEW_FILES && !inherited) await waitForNextSecond(checkedOutAt);
  const index = readSpareIndex(spareFolder, record);
  const paths = index.entries.map(({ path }) => path);
  const gitlinks = index.entries.filter(({ kind }) => kind === 'other').map(({ path }) => path);
  // What a filter writes can depend on anything, so its files are left for each worktree to check out itself.
  const filtered = new Set(record.hasFilters ? await listFilteredPaths(git, paths) : []);
  const job: CleanJob = {
    home: homeOf(spareFolder),
    top: git.cwd,
    aside: join(spareFolder.path, 'aside'),
    checkedOutAt,
    dated: inherited?.dated,
    index,
    files: new Map(index.entries.map((entry) => [entry.path, entry])),
    folders: foldersOf(paths),
    reusable: new Map(inherited?.folders && !mayHaveUnseenUser(spareFolder, checkedOutAt) ? inherited.folders : []),
    unwanted: new Set([...gitlinks, ...filtered]),
    mayKeep: matcherFor(record.keep),
  };

  const aheadOfBuildsAt = inherited ? inherited.aheadOfBuildsAt : findOldestTime(index);
  mkdirSync(job.aside);
  const cleaned = cleanFolder(job);
  renewCaches(job.top, cleaned.kept, job.aside);
  rmdirSync(job.aside);
  writeIndexFile(join(spareFolder.path, 'index'), index);
  const restored = cleaned.missing.filter((path) => !filtered.has(path));
  await checkOutPaths(git, restored);
  const kept = await cleanCaches(job.home, git, cleaned.kept, record.sidecars ?? []);

  // Git compares whole seconds, so it could miss a change to a file that was written or moved just now.
  const newest = new Set([...cleaned.moved.slice(0, FEW_FILES), ...cleaned.recent.slice(0, FEW_FILES)]);
  const watched = recordCtimes(job.top, ['.', ...job.folders, ...restored, ...newest]);
  refuseUnknownEntries(job, kept, new Map(watched));
  return { aheadOfBuildsAt, kept, links: listCacheLinks(job.top, kept), watched, bytes: cleaned.bytes };
}

/** Those of `paths` that are there, each with its ctime. */
export function recordCtimes(top: string, paths: readonly string[]): [string, number][] {
  return paths.flatMap((path): [string, number][] => {
    const stats = statIfPresent(`${top}/${path}`);
    return stats ? [[path, stats.ctimeMs]] : [];
  });
}

/** Until the last folder was replaced, a process in it could still reach the others. */
function refuseUnknownEntries(job: CleanJob, kept: readonly string[], ctimes: ReadonlyMap<string, number>): void {
  const { top, files, folders, reusable } = job;
  for (const folder of ['', ...folders]) {
    if (reusable.has(folder) && reusable.get(folder) === ctimes.get(folder)) continue;
    for (const { name } of ifPresent(() => readEntries(`${top}/${folder}`)) ?? []) {
      const path = folder ? `${folder}/${name}` : name;
      if (!files.has(path) && !folders.has(path) && !kept.includes(path))
        throw new Error('it was written to in its scrub');
    }
  }
}
