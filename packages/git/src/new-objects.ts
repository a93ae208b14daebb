import { join } from 'node:path';
import { isPresent } from '@coppice/core';
import { type Git, runGit } from './run.ts';

/**
 * Fails unless every object is there that `commits` add to `parent`. Call it once a ref reaches them: a gc that begins
 * later then keeps them. One that began earlier may still prune them, so they are packed, which puts them out of its reach.
 */
export async function keepNewObjects(
  git: Git,
  commonDir: string,
  commits: readonly string[],
  parent: string,
): Promise<void> {
  const args = isPresent(join(commonDir, 'gc.pid'))
    ? ['pack-objects', '--revs', '--non-empty', join(commonDir, 'objects', 'pack', 'pack')]
    : ['rev-list', '--objects', '--stdin'];
  const input = `${[...commits, `^${parent}`].join('\n')}\n`;
  await runGit(git, args.toSpliced(1, 0, '--quiet', '--missing=allow-promisor'), { input });
}
