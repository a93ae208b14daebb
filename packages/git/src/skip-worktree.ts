import { type Git, runGit, toFields } from './run.ts';

/** Marks entries of the index as ones whose files git is not to look at, as a sparse checkout does. */
export async function skipPaths(git: Git, paths: readonly string[]): Promise<void> {
  if (paths.length > 0)
    await runGit(git, ['update-index', '--skip-worktree', '-z', '--stdin'], { input: toFields(paths) });
}
