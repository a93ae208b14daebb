import { printable, shellWord } from '@coppice/core';
import { deliveryRecords, type Hold, type Removed, saveCommit, worktreePath } from '@coppice/store';
import { deleteBranch } from '../removal/delete-branch.ts';
import { type HeldDelivery, refuseCheckedOut } from './hold.ts';
import { isOwnBranch } from './own-branch.ts';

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
export async function saveDiscarded(
  { clone, branch, warnings }: Hold,
  work: string,
  freeName: string,
): Promise<string> {
  const ref = await saveCommit(clone.git, branch, 'discarded', work);
  warnings.push(
    `The discarded work is saved. Get it back with \`git branch ${printable(shellWord(freeName))} ${ref}\`.`,
  );
  return ref;
}
