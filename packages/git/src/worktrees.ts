import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, readIfPresent } from '@coppice/core';
import { branchOf } from './discover.ts';
import { readSuspendedBranch } from './operations.ts';
import { listRegistrations } from './registrations.ts';
import { type Git, readFields, readGit, runGit } from './run.ts';

export interface ListedWorktree {
  path: string;
  head: string | null;
  branch: string | null;
  bare: boolean;
}

/** The main worktree comes first. */
export async function listWorktrees(git: Git): Promise<ListedWorktree[]> {
  const worktrees: ListedWorktree[] = [];
  for (const field of await retryBriefly(() => readFields(git, ['worktree', 'list', '--porcelain', '-z']))) {
    const [key] = field.split(' ', 1);
    const value = field.slice(field.indexOf(' ') + 1);
    if (key === 'worktree') worktrees.push({ path: value, head: null, branch: null, bare: false });
    const current = worktrees.at(-1);
    if (current && key === 'HEAD' && /[^0]/.test(value)) current.head = value;
    if (current && key === 'branch') current.branch = branchOf(value);
    if (current && key === 'bare') current.bare = true;
  }
  return worktrees;
}

/** The paths of the worktrees that have `branch` checked out, or are rebasing or bisecting it. */
export async function findCheckouts(git: Git, commonDir: string, branch: string): Promise<string[]> {
  const worktrees = await listWorktrees(git);
  const suspended = [{ gitDir: commonDir, path: worktrees[0]?.path }, ...listRegistrations(commonDir)]
    .filter(({ gitDir }) => readSuspendedBranch(gitDir) === branch)
    .flatMap(({ path }) => path ?? []);
  return [...worktrees.filter((worktree) => worktree.branch === branch).map(({ path }) => path), ...suspended];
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

/** Git trips over a registration that another process is writing or removing at that moment. */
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
