import { decodeBytes } from '@coppice/core';
import { type Committer, writeCommit } from './commits.ts';
import { FALLBACK_IDENTITY, identityVariables } from './config.ts';
import { type Git, runGit, withSettings } from './run.ts';

export interface MergeSides {
  /** A commit. */
  base: string;
  /** Tree-ishes. */
  ours: string;
  theirs: string;
}

export interface MergeResult {
  clean: boolean;
  /** With conflict markers in it unless `clean`. */
  tree: string;
  conflicts: string[];
}

/** For commits that are never delivered. */
export const SCRATCH_COMMITTER: Committer = { env: identityVariables(FALLBACK_IDENTITY), sign: false };

/** A three-way merge that touches no index, file or ref. */
export async function mergeTrees(git: Git, { base, ours, theirs }: MergeSides): Promise<MergeResult> {
  // Git 2.39 cannot be told the merge base, so each side becomes a child of it.
  const side = (tree: string): Promise<string> =>
    writeCommit(git, { tree: `${tree}^{tree}`, parents: [base], message: 'side' }, SCRATCH_COMMITTER);
  const merger = withSettings(git, 'merge.renames=true', 'merge.directoryRenames=false', 'merge.renormalize=false');
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages'];
  const { exitCode, stdout } = await runGit(merger, [...args, await side(ours), await side(theirs)], { allow: [1] });
  const [tree = '', ...conflicts] = decodeBytes(stdout).split('\0').filter(Boolean);
  return { clean: exitCode === 0, tree, conflicts };
}
