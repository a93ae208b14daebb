import { listNames, printable, withTemporaryFolder } from '@coppice/core';
import { diffTrees, editTree, type Git, mergeTrees, SCRATCH_COMMITTER, writeCommit } from '@coppice/git';
import type { BranchWork } from '@coppice/store';

/**
 * The range that leads from `other`'s work to `work`. Two attempts may have started from different commits or
 * baselines, so one is first moved to the other's base.
 */
export async function compareAttempts(git: Git, work: BranchWork, other: BranchWork): Promise<BranchWork> {
  const { branch } = work;
  const warnings = [...new Set([...work.warnings, ...other.warnings])];
  const range = (baseCommit: string, commit: string): BranchWork => ({ branch, baseCommit, commit, warnings });
  if ((await diffTrees(git, other.baseCommit, work.baseCommit)).length === 0) return range(other.commit, work.commit);

  const move = (from: BranchWork, onto: BranchWork): ReturnType<typeof mergeTrees> =>
    mergeTrees(git, { base: from.baseCommit, ours: onto.baseCommit, theirs: from.commit });
  const commitOn = ({ baseCommit }: BranchWork, tree: string): Promise<string> =>
    writeCommit(git, { tree, parents: [baseCommit], message: 'The other attempt, on this base\n' }, SCRATCH_COMMITTER);
  const moved = await move(other, work);
  if (moved.clean) return range(await commitOn(work, moved.tree), work.commit);
  const reversed = await move(work, other);
  if (reversed.clean) return range(other.commit, await commitOn(other, reversed.tree));

  const asTheyAre = (await diffTrees(git, moved.tree, other.commit)).filter(({ path }) =>
    moved.conflicts.includes(path),
  );
  warnings.push(
    `${printable(branch)} and ${printable(other.branch)} started from different versions of the lines that they changed in ` +
      `${listNames(moved.conflicts)}, so that difference is shown too.`,
  );
  const tree = await withTemporaryFolder((scratch) => editTree(git, moved.tree, asTheyAre, scratch));
  return range(await commitOn(work, tree), work.commit);
}
