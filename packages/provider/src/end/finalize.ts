import { refuseObstacles } from '@coppice/capture';
import type { Committer } from '@coppice/git';
import {
  type DeliveryRecord,
  emptyReport,
  type FinalizeOptions,
  type Outcome,
  type Recovered,
  type Run,
  reportStep,
  type Trash,
} from '@coppice/store';
import { asksToPublish, publishBranch } from '../branches/publish.ts';
import { openPushRemote, type PushOptions } from '../branches/push.ts';
import { removeWorktree } from '../removal/remove.ts';
import { composeDelivery, type Delivery } from './compose.ts';
import { describeDelivery, followsDelivery, moveBranch } from './deliver.ts';
import { saveOtherWork } from './save-other-work.ts';
import { withSurvey } from './with-survey.ts';

/** The run's processes must have ended. */
export async function finalizeWorktree(worktree: Recovered, options: PushOptions): Promise<Outcome> {
  const { clone, branch } = worktree.run;
  // Chosen now, while the worktree's record still says where the run was started.
  const remote = options.push ? await openPushRemote(clone, branch, options) : undefined;
  const { outcome, delivered, committer } = await deliverWorktree(worktree, options, { keepBranch: false });
  if (outcome.branch === null || !asksToPublish(options)) return outcome;
  return publishBranch({ ...worktree.run, delivered, tip: outcome.commit }, outcome, { committer, remote }, options);
}

/**
 * The one way in which work is delivered. Commits it, moves the branch and removes the worktree.
 * Until the branch moves, a failure changes nothing. Without `keepBranch`, a
 * branch that was made with the worktree goes with it if the run changed nothing.
 */
export function deliverWorktree(
  worktree: Recovered,
  options: FinalizeOptions,
  { keepBranch }: { keepBranch: boolean },
): Promise<{ outcome: Outcome; delivered: DeliveryRecord; committer: Committer }> {
  const { run } = worktree;
  const message = `${options.message?.trim() ?? `Work of run ${run.record.runId} on ${run.branch}`}\n`;

  reportStep(options, 'commit', "Committing the run's work");
  return withSurvey(worktree, { message, sign: true, signal: options.signal }, async (survey) => {
    refuseObstacles(survey);
    const delivery = await composeDelivery(run, survey, message);
    await moveBranch(run, survey, delivery);

    reportStep(options, 'remove', 'Removing the worktree');
    const isWanted = keepBranch || delivery.commit !== run.record.initialCommit;
    const delivered = describeDelivery(run, delivery, options.exitCode);
    const proof = await saveOtherWork(run, survey, delivery.trackedSidecars);
    const { branchDeleted, trash } = await removeWorktree(run, proof, {
      tip: delivery.commit,
      dropBranchAt: !isWanted && run.record.madeBranch ? delivery.commit : null,
      delivered: isWanted || followsDelivery(run) ? delivered : undefined,
    });
    return { outcome: toOutcome(run, delivery, branchDeleted, trash), delivered, committer: survey.committer };
  });
}

function toOutcome({ branch, warnings }: Run, delivery: Delivery, dropped: boolean, trash: Trash | null): Outcome {
  const { commit, baseCommit, baseline, autoCommitted, changes } = delivery;
  const files = changes.map(({ path, status }) => ({ path, status }));
  const facts = { commit, baseCommit, baseline, autoCommitted, files };
  return { branch: dropped ? null : branch, ...facts, pushedTo: null, trash, warnings, ...emptyReport() };
}
