import { CoppiceError, printable, randomId } from '@coppice/core';
import { branchRef, findCheckouts, readRef } from '@coppice/git';
import {
  type Clone,
  type DeliveryRecord,
  deliveryRecords,
  type Hold,
  holdBranch,
  worktreeRecords,
} from '@coppice/store';
import { withHold } from '../run/with-hold.ts';

/** A hold on a branch that was delivered and has no worktree. */
export interface HeldDelivery extends Hold {
  delivered: DeliveryRecord;
  tip: string;
}

/** Runs `steps` under the branch's lease. Returns undefined if it is no such branch, or has just ceased to be. */
export async function withDelivered<T>(
  clone: Clone,
  branch: string,
  purpose: string,
  steps: (held: HeldDelivery) => Promise<T>,
): Promise<T | undefined> {
  if (!deliveryRecords.read(clone, branch)) return undefined;
  const hold = await holdBranch(clone, branch, { runId: randomId(), command: `coppice ${purpose}` });
  return withHold(hold, async () => {
    const delivered = deliveryRecords.read(clone, branch);
    const tip = await readRef(clone.git, branchRef(branch));
    if (!delivered || !tip || worktreeRecords.read(clone, branch)) return undefined;
    return steps({ ...hold, delivered, tip });
  });
}

/** Moving or deleting a branch would change the checkout that is on it. */
export async function refuseCheckedOut({ clone, branch }: Hold): Promise<void> {
  const [checkout] = await findCheckouts(clone.git, clone.commonDir, branch);
  if (!checkout) return;
  throw new CoppiceError('BRANCH_IN_USE', `${printable(branch)} is checked out in ${checkout}.`, {
    hint: 'Switch that checkout to another branch, then try again.',
    branch,
    path: checkout,
  });
}
