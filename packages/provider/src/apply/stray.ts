import { describeStrayChanges, findStrayChanges } from '@coppice/capture';
import { CoppiceError, printable, shellWord } from '@coppice/core';
import { diffTrees } from '@coppice/git';
import type { BranchWork } from '@coppice/store';
import type { ApplyJob, ApplyPlan } from './plan.ts';

/** Refuses a plan that would undo others' commits in the checkout, or bring back uncommitted work that has left it. */
export async function refuseStrayChanges(
  { clone, git, branch }: ApplyJob,
  work: BranchWork,
  plan: ApplyPlan,
): Promise<void> {
  if (plan.writes.length === 0) return;
  const stray = await findStrayChanges(clone, git, work);
  const written = new Map(plan.writes.map(({ path, oldOid }) => [path, oldOid]));
  const undone = stray.undone.filter((path) => written.has(path));
  // A file that still has the user's uncommitted work gains only the run's.
  const changes = stray.folded.length > 0 ? await diffTrees(git, work.baseCommit, work.commit) : [];
  const folded = changes.flatMap(({ path, oldOid }) =>
    stray.folded.includes(path) && written.get(path) === oldOid ? path : [],
  );
  const found = describeStrayChanges(branch, { ...stray, undone, folded });
  if (found.length === 0) return;
  const name = printable(shellWord(branch));
  throw new CoppiceError('APPLY_CONFLICT', `${found.join(' ')} Nothing was changed.`, {
    hint: `\`coppice apply ${name} PATH...\` takes only the files that you name. If all of it is meant, add --allow-undo.`,
    branch,
    files: [...new Set([...undone, ...folded])],
  });
}
