import { type Clone, deliveryRecords, type Recovered, type WorktreeRecord } from '@coppice/store';
import { isOwnBranch } from '../branches/own-branch.ts';
import { describeDelivery } from '../end/deliver.ts';
import { discardWorktree } from '../end/discard.ts';
import { deliverWorktree } from '../end/finalize.ts';
import { keepOutOfPool } from '../pool/recycle.ts';
import { deleteBranch } from '../removal/delete-branch.ts';
import { stopRun } from '../run/stop.ts';
import type { Inspection } from './contents.ts';
import type { Decision } from './decide.ts';

/** Carries out a decision on a whole worktree. Each action reads its files again, so a late edit is committed or stops it. */
export async function endWorktree(
  worktree: Recovered,
  action: Decision['action'],
  { tip, mergedInto }: Inspection,
  signal: AbortSignal | undefined,
): Promise<void> {
  if (action === 'keep') return;
  const { run } = worktree;
  const { clone, record } = run;
  await stopRun(run, undefined, { signal });
  // Prune is run to free disk space, so the folder must not become a spare.
  keepOutOfPool(worktree.gitDir);
  if (action === 'deliver') return void (await deliverWorktree(worktree, {}, { keepBranch: true }));

  const dropsBranch = action === 'drop-merged' && tip && mergedInto && (await ownsBranch(clone, record, tip));
  // If this is cut off between the worktree and its branch, the next prune knows the branch as a delivered one.
  if (dropsBranch) deliveryRecords.write(clone, describeDelivery(run, { ...record, commit: tip }, undefined));
  const { branchDeleted } = await discardWorktree(worktree, { keepBranch: true, onlyIfClean: true });
  if (dropsBranch && !branchDeleted)
    await deleteBranch(run, tip, { kind: 'merged', target: mergedInto, start: record });
}

/** Whether Coppice made the branch, with this worktree or with an earlier one. */
export async function ownsBranch(clone: Clone, record: WorktreeRecord, tip: string): Promise<boolean> {
  if (record.madeBranch) return true;
  const earlier = deliveryRecords.read(clone, record.branch);
  return earlier?.baseCommit === record.baseCommit && isOwnBranch(clone, earlier, tip);
}
