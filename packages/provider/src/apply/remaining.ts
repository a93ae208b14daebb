// A branch may go on after the user has taken its work. Their later edits to that work must not conflict with the rest.

import { isAncestorIfPresent, joinCommits } from '@coppice/capture';
import { listNames } from '@coppice/core';
import { diffTrees, findMergeBase, hasObject, isAncestor, withoutLazyFetch } from '@coppice/git';
import { type AppliedNote, type BranchWork, deliveryRecords, readWorktreeNote } from '@coppice/store';
import { ifGitFails } from '../equipment/fallbacks.ts';
import { type ApplyJob, type ApplyPlan, planApply } from './plan.ts';

type Taken = Pick<AppliedNote, 'commit' | 'baseCommit'>;

/** All of the work if the checkout has none of it, and otherwise what the branch has gained since it was taken. */
export async function planRemainingWork(job: ApplyJob, work: BranchWork): Promise<ApplyPlan> {
  const { baseCommit, commit, warnings } = work;
  const taken = await findTaken(job, work);
  if (!taken || (await diffTrees(job.git, taken.commit, commit)).length === 0)
    return planApply(job, baseCommit, commit);

  const trial = { ...job, threeWay: false };
  const again = await planApply(trial, taken.baseCommit, taken.commit);
  const lacking = listCleanWrites(again);
  const isUndone =
    lacking.length > 0 && listCleanWrites(await planApply(trial, taken.commit, taken.baseCommit)).length === 0;
  if (isUndone) return planApply(job, baseCommit, commit);
  const edited = [...new Set([...lacking, ...again.refusals.map(({ path }) => path)])];
  if (edited.length > 0) {
    warnings.push(
      `You have changed the work that you took earlier in ${listNames(edited)}, so only what the branch has gained since is applied.`,
    );
  }
  // What the branch has merged from elsewhere since then is no more its work than the rest of its base.
  const since =
    taken.baseCommit === baseCommit ? taken : await joinCommits(job.git, taken.commit, [baseCommit], commit);
  return planApply(job, since.commit, commit);
}

/** The last of the branch that was applied to this checkout, or merged into its HEAD. */
async function findTaken(job: ApplyJob, work: BranchWork): Promise<Taken | undefined> {
  const { git } = job;
  const { baseCommit, commit } = work;
  const applied = await findApplied(job, work);
  const merged = await findMergeBase(git, 'HEAD', commit).catch(ifGitFails(null));
  if (!merged || merged === baseCommit || !(await isAncestor(git, baseCommit, merged))) return applied;
  return applied && (await isAncestor(git, merged, applied.commit)) ? applied : { baseCommit, commit: merged };
}

async function findApplied({ clone, branch, git, top }: ApplyJob, work: BranchWork): Promise<Taken | undefined> {
  const own = readWorktreeNote(clone, branch);
  const delivered = deliveryRecords.read(clone, branch);
  const applied = own ?? delivered?.applied;
  if (applied?.path !== top || !(await hasObject(withoutLazyFetch(git), applied.commit))) return undefined;
  if (await isAncestorIfPresent(git, applied.commit, work.commit)) return applied;
  // What was uncommitted in a worktree is in no history, and a later branch of the same name must not undo it.
  const isSameBranch =
    own !== undefined || (delivered && (await isAncestorIfPresent(git, delivered.commit, work.commit)));
  return isSameBranch && applied.baseCommit === work.baseCommit ? applied : undefined;
}

function listCleanWrites({ writes, refusals }: ApplyPlan): string[] {
  const refused = new Set(refusals.map(({ path }) => path));
  return writes.map(({ path }) => path).filter((path) => !refused.has(path));
}
