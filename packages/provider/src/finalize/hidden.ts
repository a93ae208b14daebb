// What is in a worktree although `git status` says nothing of it.
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { readEntries, statIfPresent } from '@coppice/core';
import type { FileListing, Status } from '@coppice/git';
import { attempt } from '@coppice/lease/processes';
import { hasGitEntry, withoutLinkedFolders } from '../snapshot/linked-folders.ts';

/** Of the top and `folders`, those that may have gained an entry since that time. Each is empty or ends in a slash. */
export function findChangedFolders(top: string, folders: Iterable<string>, since: number): string[] {
  const changed = [...folders].filter((folder) => (statIfPresent(`${top}/${folder}`)?.ctimeMs ?? 0) >= since);
  return [
    '',
    ...withoutLinkedFolders(
      top,
      changed.map((folder) => `${folder}/`),
    ),
  ];
}

/**
 * Git passes over whatever is named `.git`, unless that is a whole repository in an untracked folder. Looks in each of
 * `folders`, and below them in all that is not `isKnown`.
 */
export function findGitEntries(
  top: string,
  folders: readonly string[],
  isKnown: (folder: string) => boolean,
): string[] {
  return folders.flatMap((folder) =>
    (attempt(() => readEntries(join(top, folder))) ?? []).flatMap(({ name, isFolder }) => {
      const path = folder + name;
      if (path === `${folder}.git`) return folder === '' ? [] : [path];
      return isFolder && !isKnown(path) ? findGitEntries(top, [`${path}/`], isKnown) : [];
    }),
  );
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
