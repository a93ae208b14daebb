// Both return the ref under which they saved commits that only that branch had. A branch that is gone is no failure.

import {
  branchRef,
  deleteRemoteRef,
  findBranchNameFault,
  findCheckouts,
  readRef,
  removeBranchConfig,
  updateRefs,
} from '@coppice/git';
import {
  branchInUse,
  type Clone,
  deliveryRecords,
  fetchBranchIfPresent,
  holdBranch,
  invalidBranch,
  isOnlyOn,
  type Source,
  saveCommit,
  withRepositoryLock,
  worktreeRecords,
} from '@coppice/store';
import { deleteBranch } from '../removal/delete-branch.ts';
import { withHold } from '../run/with-hold.ts';
import { type Client, leaseRequestFor } from './client.ts';
import { openConfiguredRemote } from './start.ts';

/** Without `force`, a branch that has commits of its own is refused. */
export async function removeLocalBranch(
  clone: Clone,
  client: Client,
  branch: string,
  { force }: { force: boolean },
): Promise<string | undefined> {
  checkName(branch);
  const { git, commonDir } = clone;
  const hold = await holdBranch(clone, branch, { ...leaseRequestFor(client), brief: true });
  return withHold(hold, async () => {
    const [checkout = worktreeRecords.read(clone, branch)?.path] = await findCheckouts(git, commonDir, branch);
    if (checkout) throw branchInUse(branch, checkout);
    const tip = await readRef(git, branchRef(branch));
    const hasOwnCommits = tip !== undefined && (await isOnlyOn(git, branchRef(branch), tip));
    if (hasOwnCommits && !force) throw new Error('it was there before the worktree, and has commits of its own.');
    const saved = hasOwnCommits ? await saveCommit(git, branch, 'discarded', tip) : undefined;
    if (!tip) deliveryRecords.remove(clone, branch);
    else if (!(await deleteBranch(hold, tip, { kind: 'kept-elsewhere' }))) throw new Error('it was changed meanwhile.');
    await withRepositoryLock(clone, hold.runId, () => removeBranchConfig(git, commonDir, branch));
    return saved;
  });
}

/** The branch is fetched first, and deleted only if the remote still has it at that commit. */
export async function removeRemoteBranch(
  source: Source,
  branch: string,
  remoteName?: string,
): Promise<string | undefined> {
  checkName(branch);
  const { git } = source.clone;
  const remote = await openConfiguredRemote(source, remoteName);
  const fetched = await fetchBranchIfPresent(remote, branch);
  if (!fetched) return undefined;
  const { ref, commit } = fetched;
  const saved = (await isOnlyOn(git, ref, commit)) ? await saveCommit(git, branch, 'discarded', commit) : undefined;
  await deleteRemoteRef(remote, branchRef(branch), commit);
  await updateRefs(git, [{ ref, to: null }], 'drop');
  return saved;
}

function checkName(branch: string): void {
  const fault = findBranchNameFault(branch);
  if (fault) throw invalidBranch(branch, fault, 'Name a branch.');
}
