// What `pool.keep` keeps names the worktree that it was made in. The janitor finds those files, and a create rewrites them.
import { basename, dirname, join } from 'node:path';
import { UNREADABLE } from '@coppice/capture';
import { encodeBytes, ignoreCodes, isPresent, listNames, removeFile } from '@coppice/core';
import type { Run, SpareDependencies } from '@coppice/store';
import { moveAside } from '../removed-folder.ts';
import { hasPlainParents, listItems } from './listing.ts';
import { findMention } from './mentions.ts';
import { type Rewrite, replaceNames, replacePaths, rewriteFile } from './rewrite.ts';

/**
 * Returns the caches that stay, and their text files and links that name `worktree`. A binary file that names it is
 * deleted, for its build tool to make again. No package manager would notice that, so installed packages go as a whole.
 */
export function findKeptPaths(
  home: string,
  top: string,
  caches: readonly string[],
  worktree: string,
): { movable: string[]; named: string[] } {
  const name = basename(worktree);
  const found = caches.flatMap((cache) => {
    const items = listItems(top, [cache]);
    const mentions = items.map(({ path, kind, target }) => {
      if (kind === 'file') return ignoreCodes(UNREADABLE, () => findMention(join(top, path), [encodeBytes(name)]));
      return target?.includes(name) ? 'text' : undefined;
    });
    const pathsOf = (...kinds: typeof mentions): string[] =>
      items.filter((_item, at) => kinds.includes(mentions[at])).map(({ path }) => path);
    const holdsPackages = basename(cache) === 'node_modules' || isPresent(join(top, cache, 'pyvenv.cfg'));
    if (holdsPackages && mentions.includes('binary')) moveAside(home, join(top, cache));
    else for (const path of pathsOf('binary', 'disposable')) removeFile(join(top, path));
    return isPresent(join(top, cache)) ? { cache, named: pathsOf('text') } : [];
  });
  return { movable: found.map(({ cache }) => cache), named: found.flatMap(({ named }) => named) };
}

export function renameKeptPaths({ record, warnings }: Run, { worktree, named }: SpareDependencies): void {
  if (worktree === record.path || named.length === 0) return;
  const rewrite: Rewrite =
    dirname(worktree) === dirname(record.path)
      ? replaceNames([[basename(worktree), basename(record.path)]])
      : replacePaths(worktree, record.path);
  const failed = named.filter((path) => {
    const file = join(record.path, path);
    if (!hasPlainParents(record.path, path) || !isPresent(file)) return false;
    return !ignoreCodes(UNREADABLE, () => rewriteFile(file, file, rewrite));
  });
  if (failed.length > 0)
    warnings.push(`These files of pool.keep could not be made to name this worktree: ${listNames(failed)}.`);
}
