import { chmodSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CoppiceError, deleteTree, hasCode, isPresent, listFolder, randomId, removeIfEmpty } from '@coppice/core';
import { findMkdirCause } from '@coppice/core/mkdir-failure';
import { branchRef, findCheckouts, readRef, updateRefs } from '@coppice/git';
import { withRepositoryLock } from '../clone/clone.ts';
import { removedFolder } from '../clone/layout.ts';
import { removeEquipment } from '../equip/remove.ts';
import { FEW_FILES, moveAside } from '../janitor/chores.ts';
import { doChores, nudgeJanitor } from '../janitor/start.ts';
import { poolOf, recycleFolder } from '../pool/recycle.ts';
import { deliveryRecords } from '../records/delivery-record.ts';
import { worktreeRecords } from '../records/worktree-record.ts';
import { type Hold, makeScratch, type Run, saveRecord } from '../run/hold.ts';
import { locateWorktree, type Place, type Present, worktreeBroken } from '../run/locate.ts';
import { unpinStashes } from '../run/stashes.ts';
import { unpinSubmoduleBaselines } from '../submodules/initialize.ts';

/** Why removing the worktree loses no work. */
export type Proof =
  /** Its files were captured, and a ref reaches the result. `size` is how many files it has, if that is known. */
  | { kind: 'captured'; size: number }
  /** It never became ready, so no run has been in it. */
  | { kind: 'never-ready' }
  /** Its folder is gone, and what its registration held has been saved. */
  | { kind: 'folder-gone' };

/**
 * The one function that deletes a worktree: its folder, registration, pins and record, and its branch if that is
 * still at `dropBranchAt`. Renaming the folder is the point of no return; a crash before it leaves a whole worktree,
 * and one after it leaves what the next command finishes. Returns whether the branch was dropped.
 */
export async function removeWorktree(run: Run, proof: Proof, dropBranchAt: string | null): Promise<boolean> {
  const { clone, branch, lease } = run;
  const place = locateWorktree(clone, run.record);
  checkProof(run, place, proof);
  if (proof.kind !== 'never-ready') saveRecord(run, { phase: 'removing', dropBranchAt });

  const quick = areChoresQuick(run, proof);
  lease.assertHeld();
  if (place.kind === 'present') removeFolder(run, place, proof);
  else if (run.record.commonDir === clone.commonDir && isPresent(run.record.path)) removeIfEmpty(run.record.path);
  if (place.gitDir) await removeRegistration(run, place.gitDir);
  const dropped = dropBranchAt !== null && (await dropBranch(run, dropBranchAt));
  if (dropped && (proof.kind === 'never-ready' || run.record.initialCommit === dropBranchAt))
    await unpinSubmoduleBaselines(run);
  await unpinStashes(run);
  await removeEquipment(run);
  lease.assertHeld();
  worktreeRecords.remove(clone, branch);
  clone.context.logger.info({ branch, path: run.record.path, dropped }, 'worktree removed');
  const { home, logger } = clone.context;
  if (place.kind === 'present')
    await (quick ? doChores(home, poolOf(clone), logger) : nudgeJanitor(home, poolOf(clone)));
  return dropped;
}

function checkProof({ record }: Run, place: Place, { kind }: Proof): void {
  // A folder that cannot be shown to be ours stays, even when the record of a half-made worktree goes.
  if (place.kind === 'broken' && kind !== 'never-ready') throw worktreeBroken(record, place);
  if ((kind === 'never-ready' && record.phase !== 'making') || (kind === 'folder-gone' && place.kind !== 'missing')) {
    throw new CoppiceError('WORKTREE_DIRTY', `${record.path} may hold work, and was kept.`, {
      hint: 'Finalize or discard it by name.',
      preservedPath: record.path,
    });
  }
}

/** Into the pool if it is whole and there is room, or else out of the way. */
function removeFolder(run: Run, place: Present, proof: Proof): void {
  // A read-only folder cannot be moved into another.
  const { mode } = statSync(place.path);
  if ((mode & 0o200) === 0) chmodSync(place.path, mode | 0o200);
  if (proof.kind === 'captured' && recycleFolder(run, place)) return;
  try {
    moveAside(run.clone.context.home, place.path);
  } catch (error) {
    // The worktree is on another file system than the home, or there is no room to make a folder.
    if (!hasCode(findMkdirCause(error), 'EXDEV', 'ENOSPC')) throw error;
    const beside = `${place.path}.removed-${randomId()}`;
    renameSync(place.path, beside);
    deleteTree(beside);
  }
}

function areChoresQuick({ clone }: Run, proof: Proof): boolean {
  const isSmall = proof.kind === 'captured' && proof.size <= FEW_FILES;
  // Elsewhere than on Linux, asking whether a folder is in use takes too long to wait for.
  return isSmall && process.platform === 'linux' && listFolder(removedFolder(clone.context.home)).length === 0;
}

/** By a rename, so that git never sees half of one. `git worktree prune` would take other people's too. */
async function removeRegistration(run: Run, gitDir: string): Promise<void> {
  const aside = join(makeScratch(run), 'registration');
  await withRepositoryLock(run.clone, run.runId, () => {
    run.lease.assertHeld();
    renameSync(gitDir, aside);
    removeIfEmpty(dirname(gitDir));
  });
}

/** Deletes the branch and its record, if it is still at that commit and no checkout is on it. */
export async function dropBranch({ clone, branch, lease }: Hold, at: string): Promise<boolean> {
  const ref = branchRef(branch);
  if ((await readRef(clone.git, ref)) !== at || (await findCheckouts(clone.git, clone.commonDir, branch)).length > 0)
    return false;
  lease.assertHeld();
  await updateRefs(clone.git, [{ ref, from: at, to: null }], 'drop');
  deliveryRecords.remove(clone, branch);
  return true;
}
