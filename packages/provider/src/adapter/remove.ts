import { basename } from 'node:path';
import { CoppiceError, isPresent, nameWithHash, realPath } from '@coppice/core';
import {
  branchRef,
  deleteRemoteRef,
  findBranchNameFault,
  findCheckouts,
  readHeadBranch,
  readRef,
  removeBranchConfig,
  updateRefs,
} from '@coppice/git';
import {
  branchInUse,
  type Clone,
  deliveryRecords,
  type Found,
  fetchBranchIfPresent,
  findWorktree,
  holdBranch,
  invalidBranch,
  isLockedByUser,
  isOnlyOn,
  locateWorktree,
  type OutsideChanges,
  type Removed,
  type Run,
  releaseHold,
  type Source,
  saveCommit,
  withRepositoryLock,
  worktreeRecords,
} from '@coppice/store';
import { discardWorktree } from '../end/discard.ts';
import { stopRun } from '../equipment/stop.ts';
import { withHold } from '../equipment/with-hold.ts';
import { withNotices } from '../notices/notices.ts';
import { describeWorktree, takeInventory } from '../query/list.ts';
import { recoverWorktree } from '../recovery/recover.ts';
import { deleteBranch } from '../removal/delete-branch.ts';
import { type Client, importWorktree, leaseRequestFor } from './client.ts';
import { openConfiguredRemote, openWorktree } from './look.ts';

export interface RemovalOptions {
  /** Saves uncommitted work in place of refusing. */
  force: boolean;
  /** The run by which this process holds the worktree, if it does. It stays held. */
  held: Run | undefined;
  /** Seconds to wait for another holder. */
  wait: number;
}

/** The clone's worktree at a real path, also if its folder is gone. A foreign one is imported, so that it can be removed. */
export async function findOrImportWorktree(source: Source, client: Client, path: string): Promise<Found | undefined> {
  const { clone } = source;
  const found = await findWorktree(clone.context, path, clone.root);
  if (found?.clone.commonDir === clone.commonDir) return found;
  const foreign = takeInventory(clone).unrecorded.find((other) => realPath(other.path) === path);
  if (!foreign || (isPresent(path) && !(await openWorktree(clone.context, path)))) return undefined;
  refuseLocked(path, foreign.gitDir);
  const checkedOut = await readHeadBranch(clone.git, foreign.gitDir);
  // A record needs a branch's name as its key, even if there is no such branch.
  const isFree = checkedOut && !worktreeRecords.read(clone, checkedOut);
  const branch = isFree ? checkedOut : `${client.name}/${nameWithHash(basename(path), path)}`;
  await importWorktree(source, client, foreign, branch);
  const record = worktreeRecords.read(clone, branch);
  return record && { clone, record };
}

/** Removes a worktree and always leaves its branch. */
export async function removeClientWorktree(
  { clone, record }: Found,
  client: Client,
  { force, held, wait }: RemovalOptions,
): Promise<OutsideChanges & { warnings: string[] }> {
  refuseLocked(record.path, locateWorktree(clone, record).gitDir);
  const hold = held ?? (await holdBranch(clone, record.branch, leaseRequestFor(client), { wait }));
  try {
    const warnings: string[] = [];
    const worktree = await recoverWorktree({ ...hold, warnings });
    if (!worktree) return { warnings, sourceChanges: [], sharedChanges: [] };
    // The client goes on using a worktree whose removal is refused, so that one is not torn down.
    const stays = !force && (await describeWorktree(clone, worktree.run.record, true)).uncommitted !== 0;
    await stopRun(worktree.run, undefined, stays ? undefined : {});
    // A discard would delete an unchanged branch that was made with the worktree.
    const run = { ...worktree.run, record: { ...worktree.run.record, madeBranch: false } };
    const discard = (): Promise<Removed> =>
      discardWorktree({ ...worktree, run }, { keepBranch: true, onlyIfClean: !force });
    const { sourceChanges, sharedChanges } = await withNotices(run, discard);
    return { warnings, sourceChanges, sharedChanges };
  } finally {
    if (!held) releaseHold(hold);
  }
}

function refuseLocked(path: string, gitDir: string | undefined): void {
  if (!gitDir || !isLockedByUser(gitDir)) return;
  throw new CoppiceError('PATH_OCCUPIED', `${path} was locked with \`git worktree lock\`.`, {
    hint: 'Unlock it with `git worktree unlock` first.',
    path,
  });
}

/**
 * Returns the ref under which it saved commits that only that branch had. Without `force`, those are refused.
 * A branch that is gone is no failure.
 */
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

/** The same on a remote. The branch is fetched first, and deleted only if the remote still has it at that commit. */
export async function removeRemoteBranch(source: Source, branch: string, named?: string): Promise<string | undefined> {
  checkName(branch);
  const { git } = source.clone;
  const remote = await openConfiguredRemote(source, named);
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
