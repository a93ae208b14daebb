import { cleanTree, type Survey } from '@coppice/capture';
import { CoppiceError, printable } from '@coppice/core';
import { diffTrees, isAncestor, writeCommit } from '@coppice/git';
import {
  findUnreachable,
  type LongCallOptions,
  type PresentWorktree,
  type Removed,
  type Run,
  reportStep,
  saveCommit,
} from '@coppice/store';
import { saveDiscarded } from '../branches/delivered.ts';
import { ifCode } from '../equipment/fallbacks.ts';
import { removeWorktree } from '../removal/remove.ts';
import { saveOtherWork, withSurvey } from './survey.ts';

export interface DiscardOptions extends LongCallOptions {
  /** Keeps the branch even if it was made with the worktree and has commits. */
  keepBranch?: boolean;
  /** Throws WORKTREE_DIRTY in place of saving work that is on no branch. */
  onlyIfClean?: boolean;
}

/** Removes a worktree without delivering it. The run's processes must have ended. */
export function discardWorktree(worktree: PresentWorktree, options: DiscardOptions): Promise<Removed> {
  const { run } = worktree;
  const message = `Discarded work of run ${run.record.runId} on ${run.branch}\n`;
  reportStep(options, 'save', "Saving the run's work");
  // Unsigned, so that a worktree whose finalize failed at the signature can still be discarded.
  return withSurvey(worktree, { message, sign: false, signal: options.signal }, (survey) =>
    saveAndRemove(run, survey, message, options),
  );
}

async function saveAndRemove(run: Run, survey: Survey, message: string, options: DiscardOptions): Promise<Removed> {
  const { clone, branch, record } = run;
  const { tree, removed } = await withoutSidecars(run, survey);
  const { tip } = survey;
  const dropBranch = record.madeBranch && tip !== undefined && (!options.keepBranch || tip === record.initialCommit);
  const loose = await commitLooseWork(survey, tree, message);
  if (options.onlyIfClean && (loose || survey.nestedRepositories.length > 0)) throw worktreeDirty(run);
  const work = loose ?? (dropBranch && tip !== record.initialCommit ? tip : undefined);
  const savedRef = work ? await saveDiscarded(run, work, dropBranch ? branch : `${branch}-recovered`) : null;
  // The loose work need not descend from the branch, if the run had left it.
  if (loose && dropBranch && tip !== record.initialCommit && !(await isAncestor(clone.git, tip, loose))) {
    const ref = await saveCommit(clone.git, branch, 'discarded', tip);
    run.warnings.push(`The commits of ${printable(branch)} are saved as ${ref}.`);
  }

  reportStep(options, 'remove', 'Removing the worktree');
  const proof = await saveOtherWork(run, survey, [...removed, ...survey.nestedRepositories]);
  const facts = { path: record.path, branch, branchDeleted: dropBranch, savedRef, trash: null, warnings: run.warnings };
  const fate = await removeWorktree(run, proof, {
    tip,
    dropBranchAt: dropBranch ? tip : null,
    onSecured: (trash) => run.onSecured?.({ ...facts, trash }),
  });
  return { ...facts, ...fate };
}

async function withoutSidecars({ record }: Run, survey: Survey): Promise<{ tree: string; removed: string[] }> {
  const { git, scratch, tree, dirty } = survey;
  const asItIs = { tree, removed: [] };
  // A damaged block is saved as it is: this commit is not delivered.
  return dirty
    ? cleanTree({ git, record, scratch, upstream: [] }, tree).catch(ifCode('INVALID_SIDECAR', asItIs))
    : asItIs;
}

/** A commit that has the work which is on no branch, if there is any. */
async function commitLooseWork(survey: Survey, tree: string, message: string): Promise<string | undefined> {
  const { git, head, dirty, committer } = survey;
  if (!head || (dirty && (await diffTrees(git, head, tree)).length > 0)) {
    return writeCommit(git, { tree, parents: head ? [head] : [], message }, committer);
  }
  return (await findUnreachable(git, [head]))[0];
}

function worktreeDirty({ record: { path, branch } }: Run): CoppiceError {
  const message = `${path} has modified or untracked files, or commits that are on no branch.`;
  const hint = 'Finalize it to deliver that work, or pass force to save it under refs/coppice/ first.';
  return new CoppiceError('WORKTREE_DIRTY', message, { hint, path, branch });
}
