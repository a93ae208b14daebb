// What is in a worktree although `git status` says nothing of it.
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { statIfPresent } from '@coppice/core';
import type { FileListing, Status } from '@coppice/git';
import { readEntriesIfAllowed } from '../sidecars/folders.ts';
import { hasGitEntry, withoutLinkedFolders } from './linked-folders.ts';

/**
 * What is not tracked in the tracked folders below `folder`, and could be or hide a `.git`. A folder's path ends in a
 * slash. Every folder is read, since no ctime proves that one is unchanged if the clock was set back.
 */
export function listUnknownEntries(top: string, tracked: ReadonlySet<string>, folder = ''): string[] {
  return readEntriesIfAllowed(join(top, folder)).flatMap(({ name, isFolder }) => {
    const path = folder + name;
    if (name === '.git') return folder === '' ? [] : [path];
    if (!isFolder) return [];
    return tracked.has(path) ? listUnknownEntries(top, tracked, `${path}/`) : [`${path}/`];
  });
}

/**
 * Git passes over whatever is named `.git`, unless that is a whole repository in an untracked folder. Looks among
 * `entries`, and below them in each folder that is not `isKnown`.
 */
export function findGitEntries(
  top: string,
  entries: readonly string[],
  isKnown: (folder: string) => boolean,
): string[] {
  return entries.flatMap((path) => {
    if (!path.endsWith('/')) return [path];
    return isKnown(path.slice(0, -1)) ? [] : findGitEntries(top, listUnknownEntries(top, new Set(), path), isKnown);
  });
}

/** Tracked files in whose place there is now what git cannot add: a repository, or a pipe or a socket. */
export function findReplacedFiles(
  top: string,
  { modified, deleted, untracked }: Status,
  { gitlinks }: FileListing,
): { repositories: string[]; special: string[] } {
  const paths = withoutLinkedFolders(top, [...modified, ...deleted]).filter((path) => !gitlinks.has(path));
  const isSpecial = (stats: Stats | undefined): boolean => stats !== undefined && (stats.isFIFO() || stats.isSocket());
  return {
    repositories: paths.filter(
      (path) => hasGitEntry(top, path) && !untracked.some((other) => other.startsWith(`${path}/`)),
    ),
    special: paths.filter((path) => isSpecial(statIfPresent(join(top, path)))),
  };
}
