import { refuseObstacles, type Survey } from '@coppice/capture';
import { throwIfAborted } from '@coppice/core';
import { branchRef, type Committer, updateRefs } from '@coppice/git';
import {
  type DeliveryRecord,
  deliveryRecords,
  emptyReport,
  type FinalizeOptions,
  type Outcome,
  type PresentWorktree,
  type Run,
  readWorktreeNote,
  reportStep,
  saveCommit,
  saveRecord,
  type Trash,
  withSyncedWrites,
} from '@coppice/store';
import { asksToPublish, publishBranch } from '../branches/publish.ts';
import { openPushRemote, type PushOptions } from '../branches/push.ts';
import { readEquipment } from '../equipment/equipment.ts';
import { removeWorktree } from '../removal/remove.ts';
import { composeDelivery, type Delivery } from './compose.ts';
import { saveOtherWork, withSurvey } from './survey.ts';

/** The run's processes must have ended. */
export async function finalizeWorktree(worktree: PresentWorktree, options: PushOptions): Promise<Outcome> {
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
  worktree: PresentWorktree,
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
    const delivered = describeDelivery(run, { ...delivery, ...delivery.recorded }, options.exitCode);
    const proof = await saveOtherWork(run, survey, delivery.trackedSidecars);
    const { commit, baseCommit, baseline, autoCommitted, changes } = delivery;
    const files = changes.map(({ path, status }) => ({ path, status }));
    const describe = (branchDeleted: boolean, trash: Trash | null): Outcome => {
      const facts = { branch: branchDeleted ? null : run.branch, commit, baseCommit, baseline, autoCommitted, files };
      return { ...facts, pushedTo: null, trash, warnings: run.warnings, ...emptyReport() };
    };
    const dropsBranch = !isWanted && run.record.madeBranch;
    const { branchDeleted, trash } = await removeWorktree(run, proof, {
      tip: commit,
      dropBranchAt: dropsBranch ? commit : null,
      delivered: isWanted || followsDelivery(run) ? delivered : undefined,
      onSecured: (trashed) => run.onSecured?.(describe(dropsBranch, trashed)),
    });
    return { outcome: describe(branchDeleted, trash), delivered, committer: survey.committer };
  });
}

/** Moves the branch, provided that nobody else has since the survey. From here on the call cannot be cancelled. */
async function moveBranch(run: Run, { git, tip, headBranch }: Survey, delivery: Delivery): Promise<void> {
  const { commit, rewrittenTip } = delivery;
  const { clone, branch } = run;
  throwIfAborted(git.signal);
  if (rewrittenTip) {
    const ref = await saveCommit(clone.git, branch, 'with-sidecars', rewrittenTip);
    run.warnings.push(
      `The run committed the engine's files, so its commits were rewritten without them. The old ones are at ${ref}.`,
    );
  }
  if (commit === tip) return;
  const move = { from: tip ?? null, to: commit };
  saveRecord(run, { move, delivering: headBranch === branch ? commit : null });
  await updateRefs(withSyncedWrites(clone.git), [{ ref: branchRef(branch), ...move }], 'finalize');
}

/** Whether the run went on with a branch that an earlier one delivered. */
function followsDelivery({ clone, branch, record }: Run): boolean {
  return !record.madeBranch && deliveryRecords.read(clone, branch)?.baseCommit === record.baseCommit;
}

export function describeDelivery(
  { clone, branch, record }: Run,
  {
    commit,
    baseCommit,
    baseline,
    takenIn,
    joinedBase,
    pushedSidecars,
  }: Pick<DeliveryRecord, 'commit' | 'baseCommit' | 'baseline' | 'takenIn' | 'joinedBase' | 'pushedSidecars'>,
  exitCode?: number,
): DeliveryRecord {
  const found = record.madeBranch ? undefined : deliveryRecords.read(clone, branch);
  // A branch of the same name that the user has made since has another base.
  const earlier = found?.baseCommit === record.baseCommit ? found : undefined;
  return {
    branch,
    runId: record.runId,
    command: record.command,
    task: readEquipment({ clone, record })?.task,
    metadata: record.metadata,
    exitCode: exitCode ?? null,
    deliveredAt: new Date().toISOString(),
    commit,
    baseCommit,
    baseline,
    baselineMixedIn:
      (record.baseline !== null && baseline === null) ||
      Boolean(found?.baselineMixedIn || record.inherited?.baselineMixedIn),
    lostBaseline: (baseline === null && record.baseline) || found?.lostBaseline,
    startCommit: earlier?.startCommit ?? record.startCommit,
    takenIn,
    joinedBase,
    landed: earlier?.landed,
    pushedSidecars: pushedSidecars ?? earlier?.pushedSidecars,
    applied: readWorktreeNote(clone, branch) ?? earlier?.applied ?? null,
    madeBranch: record.madeBranch || (earlier?.madeBranch ?? false),
    target: record.target,
  };
}
