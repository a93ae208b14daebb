import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, messageOf, readEntries, statIfPresent } from '@coppice/core';
import { checkOutPaths, foldersOf, type Git, listFilteredPaths, writeIndexFile } from '@coppice/git';
import { isInUse, thisMachine } from '@coppice/processes';
import { matcherFor, type SpareRecord, waitForNextSecond } from '@coppice/store';
import { cleanCaches, listCacheLinks, renewCaches } from './caches.ts';
import { type CleanJob, cleanFolder } from './clean-folder.ts';
import { describeWriter } from './conditions.ts';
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
    const seal = await restore(spareFolder, record, gitInSpare(spareFolder, record, tools));
    writeSpare(spareFolder, { ...record, seal });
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
    unwanted: new Set([...gitlinks, ...filtered]),
    mayKeep: matcherFor(record.keep),
  };

  mkdirSync(job.aside);
  const cleaned = cleanFolder(job);
  renewCaches(job.top, cleaned.kept, job.aside);
  rmdirSync(job.aside);
  writeIndexFile(join(spareFolder.path, 'index'), index);
  const restored = cleaned.missing.filter((path) => !filtered.has(path));
  await checkOutPaths(git, restored);
  const kept = await cleanCaches(job.home, git, cleaned.kept, record.sidecars ?? []);

  // Git compares whole seconds, so it could miss a change to a file that was written or moved just now.
  const watched = recordCtimes(job.top, ['.', ...job.folders, ...restored, ...cleaned.moved.slice(0, FEW_FILES)]);
  refuseUnknownEntries(job, kept);
  return { kept, links: listCacheLinks(job.top, kept), watched, bytes: cleaned.bytes };
}

/** Those of `paths` that are there, each with its ctime. */
export function recordCtimes(top: string, paths: readonly string[]): [string, number][] {
  return paths.flatMap((path): [string, number][] => {
    const stats = statIfPresent(`${top}/${path}`);
    return stats ? [[path, stats.ctimeMs]] : [];
  });
}

/** Until the last folder was replaced, a process in it could still reach the others. */
function refuseUnknownEntries({ top, files, folders }: CleanJob, kept: readonly string[]): void {
  for (const folder of ['', ...folders]) {
    for (const { name } of ifPresent(() => readEntries(`${top}/${folder}`)) ?? []) {
      const path = folder ? `${folder}/${name}` : name;
      if (!files.has(path) && !folders.has(path) && !kept.includes(path))
        throw new Error('it was written to in its scrub');
    }
  }
}
