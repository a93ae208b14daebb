import { chmodSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { foldersAbove, listLinks, readTarget } from '@coppice/capture';
import { fsPath, readEntries, statIfPresent, staysInside } from '@coppice/core';
import { type Git, listIgnoredPaths } from '@coppice/git';
import { replaceFolder } from './clean-folder.ts';
import { readDependencies, writeDependencies } from './installs/spare.ts';
import { findKeptPaths } from './paths/kept.ts';
import { moveAside } from './removed-folder.ts';

/**
 * Of the paths in a spare that `pool.keep` matched, returns those that may stay, with no sidecar left inside them.
 * Notes which of their files name the last worktree.
 */
export async function cleanCaches(
  home: string,
  git: Git,
  caches: readonly string[],
  sidecars: readonly string[],
): Promise<string[]> {
  const kept = await listIgnoredPaths(git, caches);
  // A cache that git does not ignore would be delivered as the next run's work.
  const unignored = caches.filter((path) => !kept.includes(path));
  for (const path of unignored) moveAside(home, join(git.cwd, path));

  for (const path of sidecars.map((sidecar) => sidecar.replace(/\/$/, ''))) {
    const parents = foldersAbove(path).map((folder) => folder.slice(0, -1));
    if (!parents.some((folder) => kept.includes(folder))) continue;
    // A link among them may lead to the user's own files.
    const isInSpare = parents.every((folder) => statIfPresent(join(git.cwd, folder))?.isDirectory());
    if (isInSpare && statIfPresent(join(git.cwd, path))) moveAside(home, join(git.cwd, path));
  }
  const note = readDependencies(dirname(git.cwd));
  if (!note) return kept;
  const { movable, named } = findKeptPaths(home, git.cwd, kept, note.worktree);
  writeDependencies(dirname(git.cwd), { ...note, named });
  return movable;
}

/**
 * Replaces each folder of the caches by one with the same content, mode and times, which no process can be in.
 * A file that is dated in the future is dated now, or it would seem newer than the next run's sources.
 */
export function renewCaches(top: string, caches: readonly string[], aside: string): void {
  for (const path of caches.map((cache) => `${top}/${cache}`)) {
    const stats = statIfPresent(path);
    if (stats?.isFile() && stats.mtimeMs > Date.now() + 1) utimesSync(fsPath(path), new Date(), new Date());
    if (!stats?.isDirectory()) continue;
    chmodSync(fsPath(path), stats.mode | 0o700);
    const entries = readEntries(path);
    // A read-only folder cannot be moved into another.
    const readOnly = entries.flatMap(({ name, isFolder }) => {
      const mode = (isFolder && statIfPresent(`${path}/${name}`)?.mode) || 0o200;
      return mode & 0o200 ? [] : [{ folder: fsPath(`${path}/${name}`), mode }];
    });
    for (const { folder, mode } of readOnly) chmodSync(folder, mode | 0o200);
    const names = entries.map(({ name }) => name);
    replaceFolder(path, names, aside);
    for (const { folder, mode } of readOnly) chmodSync(folder, mode);
    renewCaches(path, names, aside);
    utimesSync(fsPath(path), stats.atimeMs / 1000, stats.mtimeMs / 1000);
    chmodSync(fsPath(path), stats.mode);
  }
}

/** The links in the caches that may lead out of the next worktree, so that its create need not walk them. */
export function listCacheLinks(top: string, caches: readonly string[]): string[] {
  return caches
    .flatMap((cache) => listLinks(top, cache))
    .filter((link) => !staysInside(link, readTarget(join(top, link))));
}
