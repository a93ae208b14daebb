// Makes one copy of an install. It shares no inode with another: a file is reflinked where the disk can, and else copied.
import { chmodSync, constants, lstatSync, mkdirSync, renameSync, symlinkSync, utimesSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fsPath, ignoreCodes, mapLimited, parentOf, throwIfAborted } from '@coppice/core';
import { hasPlainParents, type Item, withoutSlash } from '../paths/listing.ts';
import { emptyStamps, hasStamp, type Stamps, setStamp, statItem } from './stamps.ts';

export interface FillJob {
  from: string;
  to: string;
  roots: readonly string[];
  items: readonly Item[];
  /** A used copy, whose unchanged files are moved over and need no copying. */
  used?: { top: string; stamps: Stamps } | undefined;
  signal?: AbortSignal | undefined;
}

/** A file to copy from has another size than the list says. */
export class DamagedInstall extends Error {}

const PARALLEL_COPIES = 16;
export const COPY_FLAGS: number = constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE;

/**
 * Leaves out the items that are `named`, and leaves the folders writable: see `finishFolders`.
 * Every folder is new, so a process that is still in one of the used copy's cannot write into this one.
 */
export async function fillCopy(job: FillJob): Promise<Stamps> {
  const { from, to, items, signal } = job;
  const stamps = emptyStamps(items);
  const stamp = (at: number, { path, kind, size }: Item): void => {
    const stats = lstatSync(fsPath(`${to}/${path}`));
    if (kind === 'file' && stats.size !== size) throw new DamagedInstall(`${from}/${path} has changed`);
    setStamp(stamps, at, stats);
  };
  makeParents(to, job.roots);
  const reuse = reuseFrom(job);
  const toCopy: [number, Item][] = [];
  for (const [at, item] of items.entries()) {
    if (item.named) continue;
    const path = fsPath(`${to}/${item.path}`);
    if (item.kind === 'folder') mkdirSync(path);
    if (item.kind === 'link') symlinkSync(fsPath(item.target ?? ''), path);
    if (item.kind === 'file' && !reuse(at, item)) toCopy.push([at, item]);
    else stamp(at, item);
  }
  await mapLimited(spread(toCopy), PARALLEL_COPIES, async ([at, item]) => {
    throwIfAborted(signal);
    const path = fsPath(`${to}/${item.path}`);
    await copyFile(fsPath(`${from}/${item.path}`), path, COPY_FLAGS);
    // Python, npm and build tools compare these times.
    utimesSync(path, item.mtimeMs / 1000, item.mtimeMs / 1000);
    stamp(at, item);
  });
  return stamps;
}

/** Gives folders their mode and time, once nothing more is put in them. */
export function finishFolders(top: string, items: readonly Item[]): void {
  for (const { path, kind, mode, mtimeMs } of items.toReversed()) {
    if (kind !== 'folder') continue;
    utimesSync(fsPath(`${top}/${path}`), mtimeMs / 1000, mtimeMs / 1000);
    chmodSync(fsPath(`${top}/${path}`), mode);
  }
}

/** The folders that a spare's copy has finished already: those that get no named item, and stay writable. */
export function isFinishedEarly(items: readonly Item[]): (item: Item) => boolean {
  const unfinished = new Set(items.filter(({ named }) => named).map(({ path }) => parentOf(path)));
  return ({ path, mode }) => (mode & 0o700) === 0o700 && !unfinished.has(path);
}

export function makeParents(top: string, roots: readonly string[]): void {
  for (const parent of new Set(roots.map((root) => dirname(`${top}/${withoutSlash(root)}`))))
    mkdirSync(fsPath(parent), { recursive: true });
}

/** Returns a function that moves a file over from the used copy if it is unchanged, and says whether it did. */
function reuseFrom({ used, to, roots, items }: FillJob): (at: number, item: Item) => boolean {
  if (!used) return () => false;
  // Nothing is reached through a link that the run put in a folder's place.
  const plain = new Set(
    roots
      .filter((root) => hasPlainParents(used.top, root))
      .map(withoutSlash)
      .map(parentOf),
  );
  for (const item of items) {
    if (item.kind === 'folder' && plain.has(parentOf(item.path)) && statItem(used.top, item)?.isDirectory())
      plain.add(item.path);
  }
  return (at, item) => {
    const before = plain.has(parentOf(item.path)) ? statItem(used.top, item) : undefined;
    if (!hasStamp(used.stamps, at, before) || before.nlink > 1) return false;
    const after = ignoreCodes(['EACCES', 'EPERM'], () => {
      renameSync(fsPath(`${used.top}/${item.path}`), fsPath(`${to}/${item.path}`));
      return statItem(to, item);
    });
    if (after && after.mtimeMs !== before.mtimeMs) throw new Error('it was written to in its repair');
    return after !== undefined;
  };
}

/** Files are made in one folder one at a time, so those that are copied side by side are taken from far apart. */
function spread<T>(list: readonly T[]): T[] {
  const stride = Math.ceil(list.length / PARALLEL_COPIES);
  const spreadOut: T[] = [];
  for (let first = 0; first < stride; first++)
    for (let at = first; at < list.length; at += stride) spreadOut.push(list[at] as T);
  return spreadOut;
}
