// Branches that were delivered and have no worktree.
import { CoppiceError, printable, randomId, shellWord } from '@coppice/core';
import { branchRef, findCheckouts, type ReflogEntry, readLogFile, readRef, readReflog } from '@coppice/git';
import {
  type Clone,
  type DeliveryRecord,
  deliveryRecords,
  type Hold,
  holdBranch,
  type Removed,
  saveCommit,
  worktreePath,
  worktreeRecords,
} from '@coppice/store';
import { withHold } from '../equipment/with-hold.ts';
import { deleteBranch } from '../removal/delete-branch.ts';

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

/** Deletes a delivered branch after saving its tip. One that Coppice did not make is only forgotten. */
export async function discardDelivered(held: HeldDelivery): Promise<Removed> {
  const { clone, branch, delivered, tip, warnings } = held;
  const removed = { path: worktreePath(clone, branch), branch, trash: null, warnings };
  if (await isOwnBranch(clone, delivered, tip)) {
    await refuseCheckedOut(held);
    const savedRef = await saveDiscarded(held, tip, branch);
    return { ...removed, branchDeleted: await deleteBranch(held, tip, { kind: 'kept-elsewhere' }), savedRef };
  }
  held.lease.assertHeld();
  deliveryRecords.remove(clone, branch);
  const name = printable(shellWord(branch));
  warnings.push(
    `Coppice did not make ${name}, so it is only taken off the list. \`git branch -D ${name}\` deletes it.`,
  );
  return { ...removed, branchDeleted: false, savedRef: null };
}

/** `freeName` is a name under which the user can have the work as a branch again. */
export async function saveDiscarded(hold: Hold, work: string, freeName: string): Promise<string> {
  const ref = await saveCommit(hold.clone.git, hold.branch, 'discarded', work);
  const name = printable(shellWord(freeName));
  hold.warnings.push(`The discarded work is saved. Get it back with \`git branch ${name} ${ref}\`.`);
  return ref;
}

/** False for a branch that the user has deleted and made anew under the same name. */
export async function isOwnBranch({ git, commonDir }: Clone, delivery: DeliveryRecord, tip: string): Promise<boolean> {
  if (!delivery.madeBranch) return false;
  if (tip === delivery.commit) return true;
  const ref = branchRef(delivery.branch);
  return showsOwnBranch(readLogFile(commonDir, ref)) || showsOwnBranch(await readReflog(git, ref));
}

/** Git deletes a branch's log with the branch. */
export function showsOwnBranch(log: readonly ReflogEntry[]): boolean {
  return log.some(({ subject }) => subject === 'coppice: create');
}
