import { branchRef, type ReflogEntry, readReflog } from '@coppice/git';
import type { Clone, DeliveryRecord } from '@coppice/store';

/** False for a branch that the user has deleted and made anew under the same name. */
export async function isOwnBranch({ git }: Clone, delivery: DeliveryRecord, tip: string): Promise<boolean> {
  if (!delivery.madeBranch) return false;
  if (tip === delivery.commit) return true;
  return showsOwnBranch(await readReflog(git, branchRef(delivery.branch)));
}

/** Git deletes a branch's log with the branch. */
export function showsOwnBranch(log: readonly ReflogEntry[]): boolean {
  return log.some(({ subject }) => subject === 'coppice: create');
}
