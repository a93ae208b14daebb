import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, readIfPresent } from '@coppice/core';
import { branchOf } from './discover.ts';
import { readSuspendedBranch } from './operations.ts';
import { listRegistrations } from './registrations.ts';
import { type Git, readFields, readGit, runGit } from './run.ts';

/** The paths of the worktrees that have `branch` checked out, or are rebasing or bisecting it. */
export async function findCheckouts(git: Git, commonDir: string, branch: string): Promise<string[]> {
  return (await findAllCheckouts(git, commonDir)).flatMap((checkout) =>
    checkout.branch === branch ? checkout.path : [],
  );
}

/** As `findCheckouts`, for every branch. */
export async function findAllCheckouts(git: Git, commonDir: string): Promise<{ branch: string; path: string }[]> {
  const fields = await retryBriefly(() => readFields(git, ['worktree', 'list', '--porcelain', '-z']));
  const pathBefore = (at: number): string | undefined =>
    fields.findLast((field, place) => place <= at && field.startsWith('worktree '))?.slice('worktree '.length);
  const checkedOut = fields.flatMap((field, at) =>
    field.startsWith('branch ') ? [{ branch: branchOf(field.slice('branch '.length)), path: pathBefore(at) }] : [],
  );
  // The main worktree comes first.
  const suspended = [{ gitDir: commonDir, path: pathBefore(0) }, ...listRegistrations(commonDir)].map(
    ({ gitDir, path }) => ({ branch: readSuspendedBranch(gitDir), path }),
  );
  return [...checkedOut, ...suspended].flatMap(({ branch, path }) => (branch && path ? [{ branch, path }] : []));
}

/** Registers a locked worktree with no files, on a branch that exists. */
export async function addWorktree(git: Git, path: string, branch: string, lockReason: string): Promise<void> {
  // The log of HEAD is how commits that a run leaves behind are found, so it is kept whatever the config says.
  // Relative links would have git add an extension to the clone's config.
  const logging = { ...git, settings: ['core.logAllRefUpdates=true', 'worktree.useRelativePaths=false'] };
  const args = ['worktree', 'add', '--quiet', '--no-checkout', '--lock', `--reason=${lockReason}`, '--', path, branch];
  await retryBriefly(() => runGit(logging, args));
}

/** The branch that HEAD names in a git directory; null if it is detached. */
export async function readHeadBranch(git: Git, gitDir: string): Promise<string | null> {
  const named = /^ref: ([^\r\n]*)/.exec(readIfPresent(join(gitDir, 'HEAD')) ?? '')?.[1] ?? '';
  // With reftable, the file holds only a placeholder.
  if (named !== 'refs/heads/.invalid') return branchOf(named);
  return branchOf(await readGit({ ...git, gitDir }, ['symbolic-ref', '--quiet', 'HEAD'], { allow: [1] }));
}

/** Git fails on a registration that another process is writing or removing at that moment. */
export async function retryBriefly<T>(attempt: () => Promise<T>): Promise<T> {
  for (const pause of [10, 50, 250]) {
    try {
      return await attempt();
    } catch (error) {
      if (!hasCode(error, 'GIT_FAILED')) throw error;
      await sleep(pause);
    }
  }
  return attempt();
}
