// The few writes to git's config that Coppice makes. For the clone's own file, the caller holds the repository lock.
import { join } from 'node:path';
import { type GitConfig, isEnabled, readConfigEntries } from './config.ts';
import { branchRef } from './refs.ts';
import { type Git, runGit } from './run.ts';
import { retryBriefly } from './worktrees.ts';

/** Sets keys for one linked worktree alone. */
export async function setWorktreeConfig(
  git: Git,
  { commonDir, gitDir }: { commonDir: string; gitDir: string },
  entries: readonly (readonly [key: string, value: string])[],
): Promise<void> {
  await enableWorktreeConfig(git, commonDir);
  for (const entry of entries) await writeConfig(git, join(gitDir, 'config.worktree'), ['--', ...entry]);
}

export async function setUpstream(git: Git, commonDir: string, branch: string, remote: string): Promise<void> {
  const file = join(commonDir, 'config');
  await writeConfig(git, file, ['--', `branch.${branch}.remote`, remote]);
  await writeConfig(git, file, ['--', `branch.${branch}.merge`, branchRef(branch)]);
}

/** What `git branch --delete` does besides deleting the ref. */
export async function removeBranchConfig(git: Git, commonDir: string, branch: string): Promise<void> {
  const file = join(commonDir, 'config');
  const section = `branch.${branch}`;
  const keys = (await readConfigEntries(git, ['--file', file])).map(([key]) => key);
  if (keys.some((key) => key.slice(0, key.lastIndexOf('.')) === section))
    await writeConfig(git, file, ['--remove-section', section]);
}

/**
 * With `extensions.worktreeConfig`, which anyone may turn on during a run, the clone's `core.worktree` and `core.bare`
 * hold in its linked worktrees too. Every submodule has the first, and its relative path can lead to the git directory.
 */
export function misleadsWorktrees(config: GitConfig): boolean {
  return config.has('core.worktree') || isEnabled(config, 'core.bare');
}

/** Names a linked worktree's folder in its own config, for the gits that others start there. */
export async function pinWorkTree(git: Git, gitDir: string, path: string): Promise<void> {
  const set = ['config', '--file', join(gitDir, 'config.worktree'), '--'];
  await runGit(git, [...set, 'core.worktree', path]);
  await runGit(git, [...set, 'core.bare', 'false']);
}

/** With the extension on, `core.bare` and `core.worktree` would hold for every worktree, so they move to the main one's. */
async function enableWorktreeConfig(git: Git, commonDir: string): Promise<void> {
  const file = join(commonDir, 'config');
  const shared = new Map(await readConfigEntries(git, ['--file', file]));
  const moving = [...shared].filter(
    ([key]) => key === 'core.worktree' || (key === 'core.bare' && isEnabled(shared, key)),
  );
  for (const entry of moving) await writeConfig(git, join(commonDir, 'config.worktree'), ['--', ...entry]);
  if (!isEnabled(shared, 'extensions.worktreeconfig'))
    await writeConfig(git, file, ['extensions.worktreeConfig', 'true']);
  for (const [key] of moving) await writeConfig(git, file, ['--unset-all', key]);
}

/** Git does not wait for another tool's `config.lock`. */
async function writeConfig(git: Git, file: string, args: readonly string[]): Promise<void> {
  await retryBriefly(() => runGit(git, ['config', '--file', file, ...args]));
}
