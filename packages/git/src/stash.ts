import { join } from 'node:path';
import { allOf, isPresent, statIfPresent } from '@coppice/core';
import type { Environment } from './environment.ts';
import { stagePaths, unstagePaths, writeTree } from './index-file.ts';
import { type Git, readFields, runGit } from './run.ts';
import { readStatus } from './status.ts';

/**
 * Returns a tree-ish of the index's files as the working tree has them.
 * `git.indexFile` must be a private copy, because `git stash create` rewrites the index.
 * `choose` picks the modified files that git can read; the others stay as the index has them.
 */
export async function stashTrackedFiles(
  git: Git,
  identity: Environment,
  choose: (modified: string[]) => string[],
): Promise<string> {
  const [{ exitCode, stdout }, ...misses] = await allOf([
    runGit(git, ['stash', 'create'], { env: identity, allow: 'any' }),
    hasFileTurnedFolder(git),
    hasFileLeftIndex(git),
  ]);
  const stash = stdout.toString().trim();
  if (exitCode === 0 && !misses.includes(true)) return stash ? `${stash}^{tree}` : writeTree(git);

  // It gives up on a file that was only touched, on one that became a folder or the reverse, and on a device.
  const { modified, deleted } = await readStatus(git);
  await unstagePaths(git, deleted);
  await stagePaths(git, choose(modified));
  return writeTree(git);
}

/** `git stash create` keeps such a file, and says nothing, if the folder holds nothing that git would add. */
async function hasFileTurnedFolder(git: Git): Promise<boolean> {
  const gone = await listDiffering(git, 'diff-files', '--diff-filter=DT', '--ignore-submodules=dirty');
  return gone.some((path) => statIfPresent(join(git.cwd, path))?.isDirectory());
}

/** `git stash create` takes such a file as it is now, even if it has since been ignored because it holds a secret. */
async function hasFileLeftIndex(git: Git): Promise<boolean> {
  const removed = await listDiffering(git, 'diff-index', '--cached', '--diff-filter=D', 'HEAD', '--');
  return removed.some((path) => isPresent(join(git.cwd, path)));
}

function listDiffering(git: Git, command: string, ...args: string[]): Promise<string[]> {
  return readFields(git, [command, '-z', '--name-only', ...args]);
}
