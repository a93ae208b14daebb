import { join } from 'node:path';
import { isPresent, parentOf, statIfPresent } from '@coppice/core';

/** Leaves out the paths below a folder that has become a link. Those lie elsewhere, and git takes them as deleted. */
export function withoutLinkedFolders(top: string, paths: readonly string[]): string[] {
  const linked = new Map<string, boolean>();
  const isBelowLink = (path: string): boolean => {
    const folder = parentOf(path);
    if (folder === '') return false;
    const answer =
      linked.get(folder) ?? (isBelowLink(folder) || statIfPresent(join(top, folder))?.isSymbolicLink() === true);
    linked.set(folder, answer);
    return answer;
  };
  return paths.filter((path) => !isBelowLink(path));
}

/** Whether `path` is a folder with a `.git` in it, and no link to one. */
export function hasGitEntry(top: string, path: string): boolean {
  return isPresent(join(top, path, '.git')) && withoutLinkedFolders(top, [`${path}/.git`]).length > 0;
}
