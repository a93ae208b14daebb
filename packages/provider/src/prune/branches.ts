import { findMergeTarget } from '@coppice/capture';
import { branchRef, findCheckouts, listRefs, readRef } from '@coppice/git';
import {
  type Clone,
  type DeliveryRecord,
  deliveryRecords,
  type Hold,
  holdBriefly,
  worktreeRecords,
} from '@coppice/store';
import { isOwnBranch } from '../branches/delivered.ts';
import { withHold } from '../equipment/with-hold.ts';
import { deleteBranch } from '../removal/delete-branch.ts';
import { shortRef } from './decide.ts';
import { keep, keepOnFailure, type PruneJob, removeAndList } from './job.ts';

/** Delivered branches that have no worktree. One that has a worktree is decided with it. */
export async function pruneDeliveredBranches(job: PruneJob, clone: Clone): Promise<void> {
  const { records, unreadable } = deliveryRecords.list(clone);
  for (const { file, error } of unreadable) keep(job, { kind: 'leftover', path: file, branch: null }, error.message);
  const tips = records.length > 0 ? await listRefs(clone.git, ['refs/heads']) : new Map<string, string>();
  for (const delivery of records) {
    const { branch } = delivery;
    const tip = tips.get(branchRef(branch));
    await keepOnFailure(job, { kind: 'branch', path: null, branch }, async () => {
      if (worktreeRecords.read(clone, branch)) return;
      if (!tip) await forgetBranch(job, clone, branch);
      else if (job.merged) await pruneBranch(job, clone, delivery, tip);
    });
  }
}

async function pruneBranch(job: PruneJob, clone: Clone, delivery: DeliveryRecord, tip: string): Promise<void> {
  const { branch } = delivery;
  const subject = { kind: 'branch', path: null, branch };
  if (!(await isOwnBranch(clone, delivery, tip))) return keep(job, subject, 'Coppice did not make this branch');
  const target = await findMergeTarget(job, clone, delivery, tip);
  if (!target) {
    return keep(job, subject, tip === delivery.baseCommit ? 'it has no work of its own' : 'its work is not merged');
  }
  const [checkout] = await findCheckouts(clone.git, clone.commonDir, branch);
  if (checkout) return keep(job, subject, `merged, but checked out in ${checkout}`);
  const reason = `merged into ${shortRef(target)} (was ${tip.slice(0, 10)})`;
  await removeAndList(job, { ...subject, reason, bytes: 0 }, () =>
    whileUnused(clone, branch, (hold) => deleteBranch(hold, tip, { kind: 'merged', target, start: delivery })),
  );
}

function forgetBranch(job: PruneJob, clone: Clone, branch: string): Promise<void> {
  const reason = `the record of ${branch}, which no longer exists`;
  return removeAndList(job, { kind: 'leftover', path: null, branch: null, reason, bytes: 0 }, () =>
    whileUnused(clone, branch, async () => {
      if (!(await readRef(clone.git, branchRef(branch)))) deliveryRecords.remove(clone, branch);
    }),
  );
}

/** Returns false if a run has taken the branch meanwhile, or if `step` does. */
export async function whileUnused(clone: Clone, branch: string, step: (hold: Hold) => unknown): Promise<boolean> {
  const hold = holdBriefly(clone, branch, 'coppice prune');
  if (!hold) return false;
  return withHold(hold, async () => !worktreeRecords.read(clone, branch) && (await step(hold)) !== false);
}
