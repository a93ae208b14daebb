import type { Environment } from './environment.ts';
import { stagePaths, unstagePaths, writeTree } from './index-file.ts';
import { type Git, runGit } from './run.ts';
import { readStatus } from './status.ts';

/**
 * Returns a tree-ish of the index's files as the working tree has them.
 * `git.indexFile` must be a private copy, because `git stash create` rewrites the index.
 */
export async function stashTrackedFiles(git: Git, identity: Environment): Promise<string> {
  const { exitCode, stdout } = await runGit(git, ['stash', 'create'], { env: identity, allow: 'any' });
  const stash = stdout.toString().trim();
  if (exitCode === 0) return stash ? `${stash}^{tree}` : writeTree(git);

  // It gives up on a file that was only touched, and on one that became a folder or the reverse.
  const { modified, deleted } = await readStatus(git);
  await unstagePaths(git, deleted);
  await stagePaths(git, modified);
  return writeTree(git);
}
