// A spare's copy of an install lies beside its tree, so that checking the tree costs the same with it as without.
//   1. An ending notes which install the worktree had, and where the worktree was.
//   2. The janitor moves the files that the run left unchanged into a new copy, and takes the others from the cache.
//   3. The create that claims the spare takes the copy along. It can use it only later, once it knows its own key.
import { copyFileSync, mkdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  deleteTree,
  ifPresent,
  ignoreCodes,
  isPresent,
  type Logger,
  messageOf,
  readRecord,
  replaceRecord,
} from '@coppice/core';
import { type Run, type SpareDependencies, STORED, storedFile, type WorktreeRecord, waitForTick } from '@coppice/store';
import { renameKeptPaths } from '../paths/kept.ts';
import { hasPlainParents, withoutSlash } from '../paths/listing.ts';
import { moveAside } from '../removed-folder.ts';
import { homeOf, type SpareFolder } from '../spare-folders.ts';
import { type CacheEntry, cachesFolder, readEntry, UNREADABLE_RECORD } from './cache.ts';
import { type FillJob, fillCopy, finishFolders, isFinishedEarly } from './fill.ts';
import { readInstalled, stampsFile } from './note.ts';
import { readStamps, takeStamps, writeStamps } from './stamps.ts';

/** Step 1. `gitDir` is the worktree's registration. */
export function noteDependencies({ path }: SpareFolder, record: WorktreeRecord, gitDir: string): void {
  const entry = readInstalled(gitDir)?.entry ?? null;
  writeDependencies(path, { worktree: record.path, entry, named: [] });
  // No file that a pull request's code could reach is passed on.
  if (entry && !record.untrusted) ifPresent(() => copyFileSync(stampsFile(gitDir), stampsFile(path)));
}

/** Step 2. If it fails, the spare has no copy. */
export async function repairCopy(spareFolder: SpareFolder, logger: Logger): Promise<void> {
  const [home, tree] = [homeOf(spareFolder), join(spareFolder.path, 'tree')];
  const wanted = readDependencies(spareFolder.path)?.entry;
  const entry = wanted && readEntry(join(cachesFolder(home), basename(dirname(spareFolder.path)), wanted.name));
  if (!entry) return;
  const stamps = entry.record.id === wanted.id ? readStamps(stampsFile(spareFolder.path), entry.items) : undefined;
  await addCopy(spareFolder, entry, stamps && { top: tree, stamps }).catch((error: unknown) =>
    logger.debug({ path: spareFolder.path, why: messageOf(error) }, 'no copy of the install in a spare'),
  );
  for (const root of entry.record.roots.filter((path) => hasPlainParents(tree, path)))
    ifPresent(() => moveAside(home, join(tree, withoutSlash(root))));
}

/** Gives a spare that this process holds a copy of the entry, in place of any other. */
export async function addCopy(
  spareFolder: SpareFolder,
  { record, items, files }: CacheEntry,
  used?: FillJob['used'],
  signal?: AbortSignal,
): Promise<void> {
  const copy = copyFolder(spareFolder.path);
  const drop = (): unknown => ifPresent(() => moveAside(homeOf(spareFolder), copy));
  const to = join(copy, record.id);
  drop();
  try {
    mkdirSync(to, { recursive: true });
    const stamps = await fillCopy({ from: files, to, roots: record.roots, items, used, signal });
    finishFolders(to, items.filter(isFinishedEarly(items)));
    // A folder's stamp shows whether anything was added to it.
    takeStamps(stamps, to, items, 'folder');
    waitForTick(copy);
    writeStamps(stampsFile(copy), stamps);
  } catch (error) {
    drop();
    throw error;
  }
}

export function hasCopy({ path }: SpareFolder, { record }: CacheEntry): boolean {
  return isPresent(join(copyFolder(path), record.id));
}

/** Step 3, once the spare's tree is the run's worktree. Also makes what `pool.keep` kept name this worktree. */
export function takeDependencies({ path }: SpareFolder, run: Run): void {
  const note = readDependencies(path);
  if (note) renameKeptPaths(run, note);
  if (!isPresent(copyFolder(path))) return;
  // An earlier attempt of this create may have left one.
  deleteTree(claimedCopyOf(run));
  mkdirSync(dirname(claimedCopyOf(run)), { recursive: true, mode: 0o700 });
  renameSync(copyFolder(path), claimedCopyOf(run));
}

/** In the run's own folder, which goes with the worktree if the create fails. */
export function claimedCopyOf({ clone, record }: Run): string {
  return join(clone.context.home, 'runs', record.id, 'install');
}

export function readDependencies(spare: string): SpareDependencies | undefined {
  return ignoreCodes(UNREADABLE_RECORD, () => readRecord(storedFile(STORED.dependencies, spare), STORED.dependencies));
}

export function writeDependencies(spare: string, note: SpareDependencies): void {
  replaceRecord(storedFile(STORED.dependencies, spare), STORED.dependencies, note);
}

function copyFolder(spare: string): string {
  return join(spare, 'install');
}
