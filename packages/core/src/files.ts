import { lstatSync, readdirSync, readFileSync, realpathSync, rmdirSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { decodeBytes, fsPath } from './bytes.ts';
import { hasCode, ignoreCodes } from './failures.ts';

/** Runs a file operation; undefined means that its path does not exist. Every other failure is thrown. */
export function ifPresent<T>(operation: () => T): T | undefined {
  return ignoreCodes(['ENOENT', 'ENOTDIR', 'ELOOP'], operation);
}

/** Does not follow a link. */
export function statIfPresent(path: string): Stats | undefined {
  return ifPresent(() => lstatSync(fsPath(path), { throwIfNoEntry: false }));
}

export function isPresent(path: string): boolean {
  return statIfPresent(path) !== undefined;
}

export function readIfPresent(path: string): string | undefined {
  return ifPresent(() => readFileSync(fsPath(path), 'utf8'));
}

export function listFolder(path: string): string[] {
  return ifPresent(() => readdirSync(path)) ?? [];
}

export interface FolderEntry {
  name: string;
  /** False for a link to a folder. */
  isFolder: boolean;
}

/** Keeps names of any bytes. Throws if the folder cannot be read. */
export function readEntries(folder: string): FolderEntry[] {
  const entries = readdirSync(fsPath(folder), { withFileTypes: true });
  if (!entries.some(({ name }) => name.includes('\ufffd')))
    return entries.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
  // A name is not UTF-8. Bun gives names as bytes only without their types.
  return readdirSync(fsPath(folder), 'buffer')
    .map(decodeBytes)
    .map((name) => ({ name, isFolder: statIfPresent(join(folder, name))?.isDirectory() ?? false }));
}

/** Returns false if the folder has content. */
export function removeIfEmpty(path: string): boolean {
  try {
    rmdirSync(path);
  } catch (error) {
    if (hasCode(error, 'ENOTEMPTY', 'EEXIST', 'ENOTDIR', 'EBUSY')) return false;
    if (!hasCode(error, 'ENOENT')) throw error;
  }
  return true;
}

/** Resolves the links in as much of the path as exists. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  const parent = dirname(absolute);
  const real = ifPresent(() => realpathSync.native(absolute));
  return real ?? (parent === absolute ? absolute : join(realPath(parent), basename(absolute)));
}

/** True for the folder itself too. Compares names only: resolve links first. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Whether a link at a relative `path` leads to `target` without ever leaving the folder that the path starts in. */
export function staysInside(path: string, target: string): boolean {
  // A link that leaves the folder and comes back must name it. Under a name that no folder has, it cannot come back.
  return !isAbsolute(target) && isInside(resolve('/\0'), resolve('/\0', dirname(path), target));
}

/** Reads a leading `~` as the user's home directory. */
export function expandHome(path: string): string {
  return /^~([/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : path;
}

/** For a path with forward slashes, as git spells it. Empty at the top. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

// File managers, indexers and backup tools drop things into any folder: .DS_Store, ._name.json, Thumbs.db, @eaDir.
// The next two functions list a folder of Coppice's without them.

/** The subfolders, for a folder in which Coppice makes nothing else. */
export function listOwnFolders(folder: string): string[] {
  const entries = ifPresent(() => readEntries(folder)) ?? [];
  return entries.filter(({ name, isFolder }) => isFolder && !/^[.@]/.test(name)).map(({ name }) => name);
}

/** The file names of the records in a folder. */
export function listRecordFiles(folder: string): string[] {
  return listFolder(folder).filter((name) => /^[\w-]+\.json$/.test(name));
}
