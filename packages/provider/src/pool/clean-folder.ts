// Takes out of a used folder everything that is not provably as it was checked out.
// 1. A file stays if its stat data are the very ones in the checkout's index. Every write, chmod, link and rename gives
//    it another ctime, which is an earlier one if the clock was set back.
// 2. A folder stays if it has the very ctime that it had in the spare, and no unseen process can be in it. Any other
//    is replaced by a new one, and only those files are moved over: no process can write in a deleted folder.
// 3. Moving a file changes its ctime, so the index is updated.
import { type BigIntStats, lstatSync, mkdirSync, renameSync, rmdirSync, statSync, unlinkSync } from 'node:fs';
import { fsPath, ifPresent, parentOf, randomId, readEntries, statIfPresent } from '@coppice/core';
import { type IndexEntry, type IndexFile, matchesEntry, readTime, setTimes } from '@coppice/git';
import { endOfTick, isSameFileTime, isWholeSecond, type Matcher } from '@coppice/store';
import type { DatedBetween } from './file-times.ts';
import { moveAside } from './removed-folder.ts';

export interface CleanJob {
  home: string;
  /** The spare's top folder. */
  top: string;
  /** A new, empty folder outside the tree, where replaced folders are emptied. */
  aside: string;
  checkedOutAt: number;
  /** When the create set the files' mtimes, if the folder was a spare before. */
  dated: DatedBetween | undefined;
  /** The index of the checkout, with its files and folders. */
  index: IndexFile;
  files: ReadonlyMap<string, IndexEntry>;
  folders: ReadonlySet<string>;
  /** The folders that may stay, each with the ctime that it had before the run. */
  reusable: ReadonlyMap<string, number>;
  /** The files that go, changed or not. */
  unwanted: ReadonlySet<string>;
  mayKeep: Matcher;
}

export interface Cleaned {
  /** The files to check out again. */
  missing: string[];
  /** The files that stay and were moved to a new folder. */
  moved: string[];
  /** The files that stay and have a ctime so new that git might not see it change. */
  recent: string[];
  /** The untracked paths that `mayKeep` matched. */
  kept: string[];
  /** The disk space of the tracked files. */
  bytes: number;
}

/** Git compares whole seconds, and some file systems keep only every other one. */
const RECENT_MS = 2000;

export function cleanFolder(job: CleanJob): Cleaned {
  // Every file is checked before any is moved, since moving changes ctimes.
  const folders = findFolders(job);
  const { mode } = statSync(job.aside);
  const cleaned: Cleaned = { missing: [], moved: [], recent: [], kept: [], bytes: 0 };
  const changed: string[] = [];
  const recentSince = BigInt(Date.now() - RECENT_MS);
  for (const [path, entry] of job.files) {
    const stats = folders.has(parentOf(path)) ? statFile(job, path) : undefined;
    cleaned.bytes += Number(stats?.blocks ?? 0) * 512;
    if (stats && !job.unwanted.has(path) && isAsCheckedOut(job, entry, stats, mode)) {
      if (stats.ctimeMs >= recentSince) cleaned.recent.push(path);
    } else {
      cleaned.missing.push(path);
      if (stats) changed.push(path);
    }
  }
  for (const path of changed) remove(job, path);
  for (const folder of folders.keys()) renewFolder(job, folder, folders, cleaned);

  for (const path of cleaned.moved) {
    const [entry, stats] = [job.files.get(path), statFile(job, path)];
    if (!entry || !stats || !matchesEntry(job.index, entry, stats)) throw new Error('it was written to in its scrub');
    setTimes(job.index, [entry], stats);
  }
  return cleaned;
}

/**
 * Puts a new folder with these entries in the place of an old one. It has none of the old one's mode, owner, access list
 * or extended attributes. A process that is still in the old one can write nothing there, and its `..` is not in the tree.
 */
export function replaceFolder(path: string, names: readonly string[], aside: string): void {
  const old = `${aside}/${randomId()}`;
  renameSync(fsPath(path), old);
  mkdirSync(fsPath(path));
  for (const name of names) renameSync(fsPath(`${old}/${name}`), fsPath(`${path}/${name}`));
  rmdirSync(old);
}

function isAsCheckedOut(job: CleanJob, entry: IndexEntry, stats: BigIntStats, folderMode: number): boolean {
  if (!matchesEntry(job.index, entry, stats)) return false;
  const ctimeMs = Number(stats.ctimeNs) / 1e6;
  const [first = 0, last = 0] = job.dated ?? [];
  // For a file whose mtime a create set, the index's ctime is only approximate. A write would have changed the mtime.
  if (isSameFileTime(ctimeMs, Math.min(Math.max(ctimeMs, first), last)) && !isWholeSecond(ctimeMs)) {
    const mode = folderMode & (entry.kind === 'executable' ? 0o777 : 0o666);
    // The file may stay where it is, and the next scrub will need its exact ctime.
    setTimes(job.index, [entry], stats);
    return stats.nlink === 1n && (entry.kind === 'link' || (Number(stats.mode) & 0o7777) === mode);
  }
  // A change in the very tick of the checkout would leave the ctime as it was.
  return stats.ctimeNs === readTime(job.index, entry, 'ctime') && endOfTick(ctimeMs) < job.checkedOutAt;
}

/**
 * The folders that are still folders, and whether each can stay. Parents come first, so that nothing is reached through
 * a link in a folder's place.
 */
function findFolders({ top, folders, reusable, checkedOutAt }: CleanJob): Map<string, boolean> {
  const found = new Map([['', false]]);
  for (const folder of [...folders].sort()) {
    const stats = found.has(parentOf(folder)) ? statIfPresent(`${top}/${folder}`) : undefined;
    if (stats?.isDirectory())
      found.set(folder, stats.ctimeMs === reusable.get(folder) && endOfTick(stats.ctimeMs) < checkedOutAt);
  }
  return found;
}

function renewFolder(job: CleanJob, folder: string, folders: ReadonlyMap<string, boolean>, cleaned: Cleaned): void {
  const stays = folders.get(folder);
  const path = folder ? `${job.top}/${folder}` : job.top;
  const staying: string[] = [];
  for (const { name, isFolder } of readEntries(path)) {
    const entry = folder ? `${folder}/${name}` : name;
    const isTracked = job.files.has(entry) || job.folders.has(entry);
    const isCache = !isTracked && name !== '.git' && job.mayKeep(isFolder ? `${entry}/` : entry);
    if (!stays && job.files.has(entry)) cleaned.moved.push(entry);
    if (isCache) cleaned.kept.push(entry);
    if (job.files.has(entry) || folders.has(entry) || isCache) staying.push(name);
    else remove(job, entry);
  }
  if (!stays) replaceFolder(path, staying, job.aside);
}

function remove({ home, top }: CleanJob, entry: string): void {
  const path = `${top}/${entry}`;
  if (statIfPresent(path)?.isDirectory()) moveAside(home, path);
  else unlinkSync(fsPath(path));
}

function statFile({ top }: CleanJob, path: string): BigIntStats | undefined {
  return ifPresent(() => lstatSync(fsPath(`${top}/${path}`), { bigint: true, throwIfNoEntry: false }));
}
