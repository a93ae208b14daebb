import type { Survey } from '@coppice/capture';
import { throwIfAborted } from '@coppice/core';
import { branchRef, updateRefs } from '@coppice/git';
import {
  type DeliveryRecord,
  deliveryRecords,
  type Run,
  readWorktreeNote,
  saveCommit,
  saveRecord,
  withSyncedWrites,
} from '@coppice/store';
import type { Delivery } from './compose.ts';

type Delivered = Pick<Delivery, 'commit' | 'baseCommit' | 'baseline'>;

/** Moves the branch, provided that nobody else has since the survey. From here on the call cannot be cancelled. */
export async function moveBranch(
  run: Run,
  { git, tip, headBranch }: Survey,
  { commit, rewrittenTip }: Delivery,
): Promise<void> {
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
export function followsDelivery({ clone, branch, record }: Run): boolean {
  return !record.madeBranch && deliveryRecords.read(clone, branch)?.baseCommit === record.baseCommit;
}

export function describeDelivery(
  { clone, branch, record }: Run,
  { commit, baseCommit, baseline }: Delivered,
  exitCode: number | undefined,
): DeliveryRecord {
  const found = record.madeBranch ? undefined : deliveryRecords.read(clone, branch);
  // A branch of the same name that the user has made since has another base.
  const earlier = found?.baseCommit === record.baseCommit ? found : undefined;
  return {
    branch,
    runId: record.runId,
    command: record.command,
    exitCode: exitCode ?? null,
    deliveredAt: new Date().toISOString(),
    commit,
    baseCommit,
    baseline,
    baselineMixedIn: (record.baseline !== null && baseline === null) || (found?.baselineMixedIn ?? false),
    applied: readWorktreeNote(clone, branch) ?? earlier?.applied ?? null,
    madeBranch: record.madeBranch || (earlier?.madeBranch ?? false),
    target: record.target,
  };
}
