import { messageOf, printable, randomId, shellWord } from '@coppice/core';
import {
  branchRef,
  deleteRemoteRef,
  findBranchNameFault,
  findCheckouts,
  listCommits,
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
  releaseHold,
  SAVED_REFS,
  type Source,
  saveCommit,
  withRepositoryLock,
  worktreeRecords,
} from '@coppice/provider/adapter';
import type { DestroyOptions, DestroyResult } from '../common/types.ts';
import { ADAPTER_COMMAND } from './command.ts';
import { inTurn } from './leases.ts';
import { openConfiguredRemote } from './start.ts';

interface Deletion extends DestroyOptions {
  /** False for a branch that the user may have made. */
  isOurs: boolean;
}

type Deleted = Pick<DestroyResult, 'branchDeleted' | 'remoteBranchDeleted'>;

/** The worktree is gone by now, so a failure is a warning. A branch that is gone already counts as deleted. */
export async function deleteBranches(
  source: Source,
  branch: string,
  options: Deletion,
  warnings: string[],
): Promise<Deleted> {
  const attempt = async (what: string, step: () => Promise<string | undefined>): Promise<boolean> => {
    try {
      const fault = findBranchNameFault(branch);
      if (fault) throw invalidBranch(branch, fault, 'Name a branch.');
      const saved = await step();
      const command = `git branch ${printable(shellWord(branch))} ${saved}`;
      if (saved) warnings.push(`The ${what} had commits that are on no other. Get them back with \`${command}\`.`);
      return true;
    } catch (error) {
      warnings.push(`Cannot delete the ${what} ${printable(branch)}: ${messageOf(error)}`);
      return false;
    }
  };
  // The remote one first: its tracking ref goes with it, and may be what keeps the commits of the local one.
  const remoteBranchDeleted = options.deleteRemoteBranch
    ? await attempt('remote branch', () => deleteRemoteBranch(source, branch, options.remote))
    : null;
  const branchDeleted = await attempt('branch', () =>
    inTurn(source.clone, branch, () => deleteLocalBranch(source.clone, branch, options)),
  );
  return { branchDeleted, remoteBranchDeleted };
}

async function deleteRemoteBranch(
  source: Source,
  branch: string,
  named: string | undefined,
): Promise<string | undefined> {
  const { clone } = source;
  const remote = await openConfiguredRemote(source, named);
  const fetched = await fetchBranchIfPresent(remote, branch);
  if (!fetched) return undefined;
  const { ref, commit } = fetched;
  const saved = (await isOnlyOn(clone, ref, commit))
    ? await saveCommit(clone.git, branch, 'discarded', commit)
    : undefined;
  await deleteRemoteRef(remote, branchRef(branch), commit);
  await updateRefs(clone.git, [{ ref, to: null }], 'drop');
  return saved;
}

async function deleteLocalBranch(
  clone: Clone,
  branch: string,
  { force, isOurs }: Deletion,
): Promise<string | undefined> {
  const { git, commonDir } = clone;
  const ref = branchRef(branch);
  const hold = await holdBranch(clone, branch, { runId: randomId(), command: ADAPTER_COMMAND, brief: true });
  try {
    const [checkout = worktreeRecords.read(clone, branch)?.path] = await findCheckouts(git, commonDir, branch);
    if (checkout) throw branchInUse(branch, checkout);
    const tip = await readRef(git, ref);
    const unique = tip !== undefined && (await isOnlyOn(clone, ref, tip));
    if (unique && !force && !isOurs) throw new Error('it was there before the worktree, and has commits of its own.');
    const saved = unique ? await saveCommit(git, branch, 'discarded', tip) : undefined;
    if (tip) await updateRefs(git, [{ ref, from: tip, to: null }], 'drop');
    deliveryRecords.remove(clone, branch);
    await withRepositoryLock(clone, hold.runId, () => removeBranchConfig(git, commonDir, branch));
    return saved;
  } finally {
    releaseHold(hold);
  }
}

/** Whether `ref`, a branch or a remote-tracking one, is all that keeps `commit`. */
async function isOnlyOn({ git }: Clone, ref: string, commit: string): Promise<boolean> {
  const others = ['refs/heads', 'refs/remotes', 'refs/tags', SAVED_REFS].flatMap((prefix) => [
    `--exclude=${ref}`,
    `--glob=${prefix}`,
  ]);
  return (await listCommits(git, ['--max-count=1', commit, '--not', ...others])).length > 0;
}
