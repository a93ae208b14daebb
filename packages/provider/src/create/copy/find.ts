import { join } from 'node:path';
import { UNREADABLE } from '@coppice/capture';
import { ignoreCodes, isPresent, readEntries, statIfPresent } from '@coppice/core';
import { type Git, listFiles, readStatus } from '@coppice/git';
import type { CopyRules } from './rules.ts';

/** The ignored paths of a checkout that match. A folder that matches is one path that ends in a slash. */
export async function findMatches(git: Git, rules: CopyRules, prefix = ''): Promise<string[]> {
  const here = { ...git, cwd: join(git.cwd, prefix) };
  // An ignored repository or worktree has its own files, which only happen to have the same names.
  const repositories = new Set<string>();
  const search = (path: string): string[] => {
    if (rules.matches(path)) return [path];
    if (!path.endsWith('/')) return [];
    if (isPresent(join(git.cwd, path, '.git'))) repositories.add(path);
    return rules.mayHoldMatch(path, repositories)
      ? (ignoreCodes(UNREADABLE, () => listEntries(git.cwd, path)) ?? []).flatMap(search)
      : [];
  };
  // Git names an ignored folder and does not walk it.
  const found = (await readStatus(here, { ignored: true })).ignored.flatMap((path) => search(prefix + path));
  if (!isPresent(join(here.cwd, '.gitmodules'))) return found;
  for (const path of (await listFiles(here, { untracked: false })).gitlinks.keys()) {
    const submodule = `${prefix}${path}/`;
    const isWanted = rules.matches(submodule) || rules.mayHoldMatch(submodule, repositories);
    if (isWanted && statIfPresent(join(here.cwd, path))?.isDirectory() && isPresent(join(here.cwd, path, '.git'))) {
      found.push(...(await findMatches(git, rules, submodule)));
    }
  }
  return found;
}

/** The paths in a folder of `top`. Those of folders end in a slash; a link is never a folder. */
export function listEntries(top: string, folder: string): string[] {
  return readEntries(join(top, folder)).map(({ name, isFolder }) => folder + name + (isFolder ? '/' : ''));
}
