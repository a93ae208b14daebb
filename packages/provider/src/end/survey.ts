// The steps that a finalize and a discard share.

import {
  listVisits,
  readStartedMonitor,
  refuseLateEdits,
  rescueSubmoduleWork,
  type Survey,
  type SurveyOptions,
  surveyWorktree,
} from '@coppice/capture';
import { CoppiceError, hasCode, listNames, messageOf } from '@coppice/core';
import {
  areObjectsWhole,
  branchRef,
  findBranchNameFault,
  listCommits,
  readOperationCommits,
  readReflog,
} from '@coppice/git';
import { checkStashes, isCollecting, type PresentWorktree, type Run, STASH_REF, saveUnreachable } from '@coppice/store';
import { leaveSandboxGit } from '../equipment/sandbox-git.ts';
import { noteEnding } from '../pool/endings-log.ts';
import { resetAfterFailedEnding } from '../recovery/recover.ts';
import { saveNestedWorktrees, warnOfSubmoduleWorktrees } from '../removal/nested-worktrees.ts';
import type { Captured } from '../removal/remove.ts';
import { findUndelivered } from '../removal/trash.ts';

const ATTEMPTS = 5;

/**
 * Surveys a worktree and ends it by `steps`. No ref reaches the survey's objects at first, so `git gc --prune=now` can
 * take them. If it does, the files are still there, so the survey and `steps` are repeated.
 */
export async function withSurvey<T>(
  worktree: PresentWorktree,
  options: SurveyOptions,
  steps: (survey: Survey) => Promise<T>,
): Promise<T> {
  const { run } = worktree;
  const { git, commonDir, context } = run.clone;
  for (let attempt = 1; ; attempt++) {
    let survey: Survey | undefined;
    const monitor = attempt === 1 ? readStartedMonitor(worktree.gitDir) : undefined;
    try {
      await leaveSandboxGit(run);
      survey = await surveyWorktree(worktree, { ...options, monitor });
      noteEnding(run, survey);
      const result = await steps(survey);
      run.warnings.splice(0, run.warnings.length, ...new Set(run.warnings));
      return result;
    } catch (error) {
      const wasCollected = async (): Promise<boolean> =>
        isCollecting(commonDir) ||
        (survey !== undefined && !(await areObjectsWhole(git, [survey.tree, '--not', run.record.startCommit])));
      // The last look at the files does not use the monitor, and so finds a write that the monitor missed.
      const wasMissed = monitor !== undefined && hasCode(error, 'WORKTREE_DIRTY');
      const isTemporary =
        wasMissed || hasCode(error, 'OBJECTS_MISSING') || (hasCode(error, 'GIT_FAILED') && (await wasCollected()));
      if (!isTemporary || run.record.phase !== 'ready') throw error;
      if (attempt === ATTEMPTS) {
        if (hasCode(error, 'OBJECTS_MISSING')) throw error;
        const message = `The work could not be committed in ${ATTEMPTS} tries while git was collecting garbage (${messageOf(error)}).`;
        throw new CoppiceError('OBJECTS_MISSING', message, {
          hint: 'Let `git gc` or `git prune` finish.',
          cause: error,
        });
      }
      context.logger.warn({ error: messageOf(error) }, 'capturing the work again');
      await resetAfterFailedEnding(run);
    }
  }
}

/**
 * Once a ref has the worktree's files, saves whatever else would go with it: commits that only it remembers, stashes,
 * submodules and worktrees inside it. `moreFiles` are files that no commit holds and that the survey did not list.
 */
export async function saveOtherWork(run: Run, survey: Survey, moreFiles: readonly string[]): Promise<Captured> {
  const { clone, branch, record, warnings } = run;
  const stray = await saveUnreachable(clone.git, branch, 'detached', [
    ...survey.leftBehind,
    ...(await readOperationCommits(survey.git, survey.gitDir)),
  ]);
  if (stray.length > 0)
    warnings.push(`The run left commits behind that are on no branch. They are saved as ${stray.join(' and ')}.`);
  const [rewritten] = record.madeBranch
    ? []
    : await saveUnreachable(clone.git, branch, 'rewritten', [record.initialCommit]);
  if (rewritten) warnings.push(`The run rewrote commits that the branch had before. They are saved as ${rewritten}.`);
  const sideBranches = await findSideBranches(run, survey);
  if (survey.hasStashes || record.stashes.length > 0) await checkStashes(run);
  warnOfSubmoduleWorktrees(run, survey.gitDir);
  await rescueSubmoduleWork(run, survey.submoduleWork);

  return {
    kind: 'captured',
    otherRefs: [...sideBranches.map(branchRef), ...(survey.hasStashes ? await listNewStashes(run, survey) : [])],
    nested: await saveNestedWorktrees(run),
    async checkFilesAgain() {
      const leftOut = new Set([...survey.leftOut, ...moreFiles, ...(await refuseLateEdits(run, survey))]);
      const toTrash = findUndelivered(record, [...leftOut]);
      // A folder that stays, such as node_modules, may hold any number of files.
      const hasCaches = survey.leftOut.some((path) => path.endsWith('/') && !toTrash.includes(path));
      return { toTrash, fileCount: hasCaches ? Number.POSITIVE_INFINITY : survey.size };
    },
  };
}

/** The other branches that hold commits of the run. A warning names them, since that work is not delivered. */
async function findSideBranches({ clone, branch, record, warnings }: Run, survey: Survey): Promise<string[]> {
  const { reflog, head, headBranch } = survey;
  // In a sandbox it had branches of its own, which are saved already.
  const places = listVisits(record.sandboxed ? [] : reflog).map(({ place }) => place);
  const names: string[] = [];
  for (const name of new Set(places.filter((place) => place !== branch && !findBranchNameFault(place)))) {
    const range = [branchRef(name), '--not', branchRef(branch)];
    const beyond = await listCommits(clone.git, ['--ignore-missing', '-1', ...range]);
    if (beyond.length > 0) names.push(name);
  }
  if (names.length > 0) warnings.push(`The run also committed on ${listNames(names)}. That work stays there.`);
  return head && headBranch && headBranch !== branch ? [...names, headBranch] : names;
}

/**
 * Only these can be the run's. The newest goes by the name of its ref, so that the ref is synced too.
 * A damaged one that was made in another checkout is left out, so that it does not stop the ending.
 */
async function listNewStashes({ clone, branch, record }: Run, { reflog, headBranch }: Survey): Promise<string[]> {
  const moves = reflog.flatMap(({ subject }) => /^checkout: moving from (\S+) to (\S+)$/.exec(subject)?.slice(1) ?? []);
  const wasDetached =
    headBranch === null || moves.length > 0 || reflog.some(({ subject }) => /^(rebase|pull)/.test(subject));
  const places = new Set([branch, headBranch, ...moves, ...(wasDetached ? ['(no branch)'] : [])]);
  const stashes: string[] = [];
  for (const [at, { commit, subject }] of (await readReflog(clone.git, STASH_REF)).entries()) {
    if (record.stashes.some((older) => older.commit === commit)) continue;
    const mayBeOwn = places.has(/^(?:WIP on|On) ([^:]+):/.exec(subject)?.[1] ?? branch);
    if (mayBeOwn || (await areObjectsWhole(clone.git, [commit, '--not', record.startCommit])))
      stashes.push(at === 0 ? STASH_REF : commit);
  }
  return stashes;
}
