import { linkSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, readRecord, removeFile, replaceRecord, statIfPresent } from '@coppice/core';
import { copyIndex, countIndexEntries } from '@coppice/git';
import { thisMachine } from '@coppice/processes';
import { type Origin, type Present, type Run, STORED, storedFile } from '@coppice/store';
import { grownSize } from './demand.ts';
import { noteDependencies } from './installs/spare.ts';
import {
  changeState,
  dropSpare,
  listSpares,
  makeSpareFolder,
  poolOf,
  type SpareFolder,
  writeSpare,
} from './spare-folders.ts';

const INDEX = 'coppice-index';

/** To be called when the files are as git checked them out, and before anything else touches them. */
export function noteOrigin(gitDir: string, origin: Origin): void {
  try {
    // Git replaces an index and never edits it, so this link keeps one that has none of the run's entries or flags.
    linkSync(join(gitDir, 'index'), join(gitDir, INDEX));
  } catch {
    // The file system has no hard links. Any other cause fails the copy too.
    copyIndex(join(gitDir, 'index'), join(gitDir, INDEX));
  }
  replaceRecord(originFile(gitDir), STORED.origin, { ...origin, pidSpace: thisMachine().pidSpace });
}

/** When the files were as git checked them out, by the file system's clock. Undefined if that was not noted. */
export function readCheckoutTime(gitDir: string): number | undefined {
  return statIfPresent(originFile(gitDir))?.mtimeMs;
}

/** The links that came with the caches of a spare, and may lead out of the worktree. */
export function listInheritedLinks(gitDir: string): string[] {
  return readRecord(originFile(gitDir), STORED.origin)?.inherited?.links ?? [];
}

/** The worktree's folder will be deleted with it, and not become a spare. */
export function keepOutOfPool(gitDir: string): void {
  removeFile(originFile(gitDir));
}

/** Moves a worktree's folder into the pool, to be scrubbed. Returns false, with the folder in place, if it is not taken. */
export function recycleFolder({ clone, record }: Run, { path, gitDir }: Present): boolean {
  let spareFolder: SpareFolder | undefined;
  try {
    const origin = readRecord(originFile(gitDir), STORED.origin);
    if (origin?.commonDir !== clone.commonDir) return false;
    if (listSpares(poolOf(clone)).length >= grownSize(poolOf(clone), origin.poolSize)) return false;
    spareFolder = makeSpareFolder(poolOf(clone));
    copyIndex(join(gitDir, INDEX), join(spareFolder.path, 'index'));
    writeSpare(spareFolder, {
      ...origin,
      checkedOutAt: statSync(originFile(gitDir)).mtimeMs,
      files: countIndexEntries(join(gitDir, INDEX)),
      sidecars: origin.keep.length > 0 ? record.sidecars.map((sidecar) => sidecar.path) : [],
    });
    noteDependencies(spareFolder, record, gitDir);
    renameSync(path, join(spareFolder.path, 'tree'));
  } catch (error) {
    clone.context.logger.debug({ path, why: messageOf(error) }, 'no spare');
    if (spareFolder) dropSpare(spareFolder);
    return false;
  }
  // The old `.git` file names a registration whose name git may reuse.
  removeFile(join(spareFolder.path, 'tree', '.git'));
  changeState(spareFolder, 'used');
  return true;
}

function originFile(gitDir: string): string {
  return storedFile(STORED.origin, gitDir);
}
