import { chmodSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unpinSubmoduleBaselines } from '@coppice/capture';
import {
  CoppiceError,
  deleteTree,
  findMkdirCause,
  hasCode,
  isPresent,
  listFolder,
  randomId,
  refuseMountIn,
  removeFile,
  removeIfEmpty,
  syncPaths,
} from '@coppice/core';
import { branchRef, findCheckouts, readRef, updateRefs } from '@coppice/git';
import {
  branchKey,
  type DeliveryRecord,
  deliveryRecords,
  type Hold,
  locateWorktree,
  makeScratch,
  type Place,
  type Present,
  proveWork,
  type Run,
  removedFolder,
  saveRecord,
  type Trash,
  unpinStashes,
  withRepositoryLock,
  worktreeBroken,
  worktreeRecords,
} from '@coppice/store';
import { poolOf, recycleFolder } from '../pool/recycle.ts';
import { FEW_FILES, moveAside } from '../pool/removed-folder.ts';
import { cleanUpNow, wakeJanitor } from '../pool/start-janitor.ts';
import { removeEquipment } from '../run/remove-equipment.ts';
import { keepLastCopy } from './baseline.ts';
import { moveToTrash } from './trash.ts';

/** The worktree's files are in a commit, which its branch or a saved ref reaches. */
export interface Captured {
  kind: 'captured';
  /** The refs besides its branch on which the run may have left commits. */
  otherRefs: string[];
  /** The worktrees inside it, whose work is saved. */
  nested: Present[];
  /** Throws if a file was written since the capture. Returns what goes to the trash, and how many files there are. */
  takeLastLook(): Promise<{ undelivered: string[]; size: number }>;
}

/** Why removing the worktree loses no work. */
export type Proof =
  | Captured
  /** It never became ready, so no run has been in it. */
  | { kind: 'never-ready' }
  /** Its folder is gone, and what its registration held has been saved. */
  | { kind: 'folder-gone' };

/** What becomes of the worktree's branch. */
export interface BranchFate {
  /** The commit that it is at, if it holds the captured work. */
  tip?: string | undefined;
  /** It is deleted if it is still at this commit. */
  dropBranchAt: string | null;
  delivered?: DeliveryRecord | undefined;
}

/**
 * The one function that deletes a worktree.
 *   1. Prove that the folder is this clone's.
 *   2. Prove that the work is whole and on the disk, and save a baseline that is the last copy of the user's work.
 *   3. Look at the files once more, since 2 can take long, and move to the trash what no commit holds.
 *   4. Rename the folder. A crash before this leaves a whole worktree; the next command finishes one after it.
 *   5. Remove the registration, the branch if asked to, the pins and the run's folders. The record goes last.
 */
export async function removeWorktree(
  run: Run,
  proof: Proof,
  fate: BranchFate,
): Promise<{ branchDeleted: boolean; trash: Trash | null }> {
  const { clone, branch, lease } = run;
  const { dropBranchAt } = fate;
  const place = locateWorktree(clone, run.record);
  checkProof(run, place, proof);
  if (place.kind === 'present') refuseMountIn(place.path);
  const objects = proof.kind === 'captured' ? await proveCaptured(run, proof, fate) : undefined;
  const mayLoseBaseline = dropBranchAt !== null || objects?.has(run.record.initialCommit) === false;
  const keepsBaseline = proof.kind !== 'never-ready' && mayLoseBaseline && (await keepLastCopy(run));

  const { undelivered = [], size } = proof.kind === 'captured' ? await proof.takeLastLook() : {};
  for (const nested of proof.kind === 'captured' ? proof.nested : []) {
    await removeRegistration(run, nested.gitDir);
    removeFile(join(nested.path, '.git'));
  }
  const trash = await moveToTrash(run, undelivered);
  if (proof.kind !== 'never-ready') saveRecord(run, { phase: 'removing', dropBranchAt });

  const quick = isCleanUpQuick(run, size);
  lease.assertHeld();
  if (place.kind === 'present') removeFolder(run, place, proof);
  else if (run.record.commonDir === clone.commonDir && isPresent(run.record.path)) removeIfEmpty(run.record.path);
  if (place.gitDir) await removeRegistration(run, place.gitDir);
  const dropped = dropBranchAt !== null && (await dropBranch(run, dropBranchAt));
  if (dropped && !keepsBaseline && (proof.kind === 'never-ready' || run.record.initialCommit === dropBranchAt))
    await unpinSubmoduleBaselines(run);
  await unpinStashes(run);
  await removeEquipment(run);
  lease.assertHeld();
  worktreeRecords.remove(clone, branch);
  clone.context.logger.info({ branch, path: run.record.path, dropped }, 'worktree removed');
  const { home, logger } = clone.context;
  if (place.kind === 'present')
    await (quick ? cleanUpNow(home, poolOf(clone), logger) : wakeJanitor(home, poolOf(clone)));
  return { branchDeleted: dropped, trash };
}

/** Saved refs were proved as they were saved. Returns the objects that the branch has gained, if it stays. */
async function proveCaptured(
  { clone, branch, record }: Run,
  { otherRefs }: Captured,
  { tip, dropBranchAt, delivered }: BranchFate,
): Promise<Set<string>> {
  for (const ref of otherRefs) await proveWork(clone.git, { ref }, [record.startCommit]);
  const stays = tip !== undefined && dropBranchAt === null;
  const work = { ref: branchRef(branch), commit: tip };
  const objects = stays ? await proveWork(clone.git, work, [record.startCommit]) : new Set<string>();
  if (delivered) {
    deliveryRecords.write(clone, delivered);
    await syncPaths(clone.commonDir, [join(clone.store, 'delivered', `${branchKey(branch)}.json`)]);
  }
  return objects;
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

function isCleanUpQuick({ clone }: Run, size: number | undefined): boolean {
  const isSmall = size !== undefined && size <= FEW_FILES;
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
