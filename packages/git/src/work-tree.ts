// With `extensions.worktreeConfig` on, the clone's `core.worktree` and `core.bare` hold in its linked worktrees too.
// Every submodule has the first, and in a linked worktree its relative path can lead to the git directory itself.
import { join } from 'node:path';
import { type GitConfig, isEnabled } from './config.ts';
import { type Git, runGit } from './run.ts';

/** True also while the extension is off, since anyone may turn it on during a run. */
export function misleadsWorktrees(config: GitConfig): boolean {
  return config.has('core.worktree') || isEnabled(config, 'core.bare');
}

/** Names a linked worktree's folder in its own config, for the gits that others start there. */
export async function pinWorkTree(git: Git, gitDir: string, path: string): Promise<void> {
  const set = ['config', '--file', join(gitDir, 'config.worktree'), '--'];
  await runGit(git, [...set, 'core.worktree', path]);
  await runGit(git, [...set, 'core.bare', 'false']);
}
