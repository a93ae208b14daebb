import type { BranchStart } from '@coppice/capture';
import { branchRef, isAncestor, readReflog, updateRefs } from '@coppice/git';
import { type Clone, type DeliveryRecord, deliveryRecords, type Hold, saveCommit } from '@coppice/store';

/** False for a branch that the user has deleted and made anew under the same name. */
export async function isOwnBranch({ git }: Clone, delivery: DeliveryRecord, tip: string): Promise<boolean> {
  if (!delivery.madeBranch) return false;
  if (tip === delivery.commit) return true;
  return (await readReflog(git, branchRef(delivery.branch))).some(({ subject }) => subject === 'coppice: create');
}

/** Deletes a branch that is checked out nowhere, after saving what lies below its own work and is not in `target`. */
export async function dropMergedBranch(hold: Hold, origin: BranchStart, tip: string, target: string): Promise<void> {
  const { clone, branch, lease } = hold;
  const { baseCommit, baseline } = origin;
  if (baseline) await saveCommit(clone.git, branch, 'baseline', baseline);
  if (baseCommit !== baseline && !(await isAncestor(clone.git, baseCommit, target))) {
    await saveCommit(clone.git, branch, 'base', baseCommit);
  }
  lease.assertHeld();
  await updateRefs(clone.git, [{ ref: branchRef(branch), from: tip, to: null }], 'prune');
  deliveryRecords.remove(clone, branch);
}
