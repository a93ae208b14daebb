import { type Git, runGit, toFields } from './run.ts';

/** Writes files of the index below `folder`, as a checkout would: with their modes, line endings and filters. */
export async function exportFiles(git: Git, paths: readonly string[], folder: string): Promise<void> {
  if (paths.length === 0) return;
  await runGit(git, ['checkout-index', `--prefix=${folder}/`, '-z', '--stdin'], { input: toFields(paths) });
}
