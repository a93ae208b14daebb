import { reportStep } from '../context.ts';
import { asksToPublish, publishBranch } from '../delivered/publish.ts';
import { emptyReport } from '../equip/report.ts';
import { deliveryRecords } from '../records/delivery-record.ts';
import type { Recovered } from '../recovery/recover.ts';
import { removeWorktree } from '../removal/remove.ts';
import type { Run } from '../run/hold.ts';
import type { FinalizeOptions, Outcome, Trash } from '../types/ending.ts';
import { composeDelivery, type Delivery } from './compose.ts';
import { describeDelivery, followsDelivery, moveBranch } from './deliver.ts';
import { refuseObstacles } from './obstacles.ts';
import { secureTheRest } from './secure.ts';
import { surveyWorktree } from './survey.ts';

/** The run's processes must have ended. Until the branch moves, a failure changes nothing. */
export async function finalizeWorktree(worktree: Recovered, options: FinalizeOptions): Promise<Outcome> {
  const { run } = worktree;
  const message = `${options.message?.trim() ?? `Work of run ${run.record.runId} on ${run.branch}`}\n`;

  reportStep(options, 'commit', "Committing the run's work");
  const survey = await surveyWorktree(worktree, { message, sign: true, signal: options.signal });
  refuseObstacles(survey);
  const delivery = await composeDelivery(run, survey, message);
  await moveBranch(run, survey, delivery);

  reportStep(options, 'remove', 'Removing the worktree');
  const unchanged = delivery.commit === run.record.initialCommit;
  // Before the removal, which takes what is noted beside the worktree.
  const delivered = describeDelivery(run, delivery, options.exitCode);
  if (!unchanged || followsDelivery(run)) deliveryRecords.write(run.clone, delivered);
  const { proof, trash } = await secureTheRest(run, survey, delivery.trackedSidecars);
  const dropped = await removeWorktree(run, proof, unchanged && run.record.madeBranch ? delivery.commit : null);
  const outcome = toOutcome(run, delivery, dropped, trash);
  if (dropped || !asksToPublish(options)) return outcome;

  return publishBranch({ ...run, delivered, tip: delivery.commit }, outcome, survey.committer, options);
}

function toOutcome({ branch, warnings }: Run, delivery: Delivery, dropped: boolean, trash: Trash | null): Outcome {
  const { commit, baseCommit, baseline, autoCommitted, changes } = delivery;
  const files = changes.map(({ path, status }) => ({ path, status }));
  const facts = { commit, baseCommit, baseline, autoCommitted, files };
  return { branch: dropped ? null : branch, ...facts, pushedTo: null, trash, warnings, ...emptyReport() };
}
