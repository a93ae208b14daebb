import { printable, shellWord } from '@coppice/core';
import { worktreePath } from '../clone/layout.ts';
import { saveDiscarded } from '../finalize/discard.ts';
import { isOwnBranch } from '../prune/merged.ts';
import { deliveryRecords } from '../records/delivery-record.ts';
import { dropBranch } from '../removal/remove.ts';
import type { Removed } from '../types/ending.ts';
import { type HeldDelivery, refuseCheckedOut } from './hold.ts';

/** Deletes a delivered branch after saving its tip. One that Coppice did not make is only forgotten. */
export async function discardDelivered(held: HeldDelivery): Promise<Removed> {
  const { clone, branch, delivered, tip, warnings } = held;
  const removed = { path: worktreePath(clone, branch), branch, trash: null, warnings };
  if (await isOwnBranch(clone, delivered, tip)) {
    await refuseCheckedOut(held);
    const savedRef = await saveDiscarded(held, tip, branch);
    return { ...removed, branchDeleted: await dropBranch(held, tip), savedRef };
  }
  held.lease.assertHeld();
  deliveryRecords.remove(clone, branch);
  const name = printable(shellWord(branch));
  warnings.push(
    `Coppice did not make ${name}, so it is only taken off the list. \`git branch -D ${name}\` deletes it.`,
  );
  return { ...removed, branchDeleted: false, savedRef: null };
}
