import { join } from 'node:path';
import { statIfPresent } from '@coppice/core';
import type { Git } from '@coppice/git';
import { listIgnoredPaths } from '@coppice/git/loose-checkout';
import { moveAside } from '../janitor/chores.ts';
import { foldersAbove } from '../sidecars/folders.ts';

/** Of the paths in a spare that `pool.keep` matched, returns those that may stay, with no sidecar left inside them. */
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
    const way = foldersAbove(path).map((folder) => folder.slice(0, -1));
    if (!way.some((folder) => kept.includes(folder))) continue;
    // A link on the way may lead to the user's own files.
    const isInSpare = way.every((folder) => statIfPresent(join(git.cwd, folder))?.isDirectory());
    if (isInSpare && statIfPresent(join(git.cwd, path))) moveAside(home, join(git.cwd, path));
  }
  return kept;
}
