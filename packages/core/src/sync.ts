import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fsPath } from './bytes.ts';
import { mapLimited } from './concurrency.ts';
import { hasCode, ignoreCodes } from './failures.ts';
import { isInside, readEntries, statIfPresent } from './files.ts';

/** A file system serves syncs that are under way together with one write of its journal. */
const PARALLEL_SYNCS = 16;

/**
 * Waits until these files and folders are on the disk, with the folders that lead to them from `top`.
 * Returns those that do not exist.
 */
export async function syncPaths(top: string, paths: readonly string[]): Promise<string[]> {
  const all = new Set<string>();
  for (const path of paths) {
    for (let at = path; isInside(top, at) && !all.has(at); at = dirname(at)) all.add(at);
  }
  const absent = new Set(await mapLimited([...all], PARALLEL_SYNCS, async (path) => !(await sync(path)) && path));
  return paths.filter((path) => absent.has(path));
}

/** The folders and regular files at a path and below it. Follows no link. */
export function listTree(path: string): string[] {
  const stats = statIfPresent(path);
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  const entries = ignoreCodes(['EACCES'], () => readEntries(path));
  return entries ? [path, ...entries.flatMap(({ name }) => listTree(join(path, name)))] : [];
}

async function sync(path: string): Promise<boolean> {
  try {
    const file = await open(fsPath(path), 'r');
    await file.sync().finally(() => file.close());
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return false;
    // What cannot be opened cannot be synced, and Windows and some file systems sync no folder.
    if (!hasCode(error, 'EACCES', 'EPERM', 'EISDIR', 'EINVAL', 'ENOTSUP')) throw error;
  }
  return true;
}
