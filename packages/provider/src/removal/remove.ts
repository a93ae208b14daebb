// `removeWorktree` is the one function that deletes a worktree. Its steps, and the reason for their order:
//   1. Prove that the folder is this clone's, and that the caller's proof fits it. Before step 4 nothing is changed but
//      refs and records, so a failure leaves a whole worktree.
//   2. Prove that the work is whole and on the disk. Save the baseline if it is the last copy of the user's work.
//   3. Look at the files once more. This comes after 2, which can take long enough for an editor to save a file.
//   4. Delete a sandbox's git directory, unregister nested worktrees, and move to the trash what no commit holds.
//   5. Write the phase `removing`, then rename the folder. After a crash, the phase tells the next command that the
//      work is safe and that it only has to finish.
//   6. Remove the registration, and then the branch if asked to: no branch is deleted while a worktree is on it.
//   7. Remove the pins and the run's folders. The record goes last, since it names all that is left to remove.

import { removePrivateGit, stopMonitor, unpinSubmoduleBaselines } from '@coppice/capture';
import { CoppiceError, isPresent, listFolder, refuseMountIn, removeIfEmpty, syncPaths } from '@coppice/core';
import { branchRef } from '@coppice/git';
import {
  branchKey,
  type DeliveryRecord,
  deliveryRecords,
  locateWorktree,
  type Place,
  proveWork,
  type Run,
  removedFolder,
  STORED,
  saveRecord,
  storedFile,
  type Trash,
  unpinStashes,
  worktreeBroken,
  worktreeRecords,
} from '@coppice/store';
import { removeEquipment } from '../equipment/stop.ts';
import { noteEnding } from '../pool/endings-log.ts';
import { FEW_FILES } from '../pool/removed-folder.ts';
import { poolOf } from '../pool/spare-folders.ts';
import { cleanUpNow, scrubInBackground } from '../pool/start-janitor.ts';
import { keepLastCopy } from './baseline.ts';
import { deleteBranch } from './delete-branch.ts';
import { removeCheckout, removeRegistration } from './folders.ts';
import { type NestedWorktree, unregisterNested, warnOfOtherRepositories } from './nested-worktrees.ts';
import { moveToTrash } from './trash.ts';

/** The worktree's files are in a commit, which its branch or a saved ref reaches. */
export interface Captured {
  kind: 'captured';
  /** The other refs, and the stashes, in which the run may have left commits. */
  otherRefs: string[];
  /** Worktrees inside this one, whose work is already saved. */
  nested: NestedWorktree[];
  /** Throws if a file was written since the capture. Returns what goes to the trash, and how many files there are. */
  checkFilesAgain(): Promise<{ toTrash: string[]; fileCount: number }>;
}

/** Why removing the worktree loses no work. */
export type WhySafe =
  | Captured
  /** It never became ready, so no run has been in it. */
  | { kind: 'never-ready'; nested?: never }
  /** Its folder is gone, and what its registration and the nested worktrees held is saved. */
  | { kind: 'folder-gone'; nested: NestedWorktree[] };

/** What becomes of the worktree's branch. */
export interface BranchFate {
  /** The branch's tip, if the branch holds the captured work. */
  tip?: string | undefined;
  /** It is deleted if it is still at this commit. */
  dropBranchAt: string | null;
  delivered?: DeliveryRecord | undefined;
  /** Called once the work is safe, just before the folder goes. */
  onSecured?: (trash: Trash | null) => void;
}

export async function removeWorktree(
  run: Run,
  proof: WhySafe,
  fate: BranchFate,
): Promise<{ branchDeleted: boolean; trash: Trash | null }> {
  const { clone, branch, lease, record } = run;
  const { home, logger } = clone.context;
  const { dropBranchAt } = fate;
  const captured = proof.kind === 'captured' ? proof : undefined;
  const wasReady = proof.kind !== 'never-ready';

  // 1.
  const place = locateWorktree(clone, record);
  checkProof(run, place, proof);

  // 2.
  const branchObjects = captured && (await proveCaptured(run, captured.otherRefs, fate));
  const mayLoseBaseline = dropBranchAt !== null || branchObjects?.has(record.initialCommit) === false;
  const keepsBaseline =
    wasReady && mayLoseBaseline && (await keepLastCopy(run.isBaselineAccountedFor ? { ...run, warnings: [] } : run));

  // 3.
  const { toTrash = [], fileCount = Number.POSITIVE_INFINITY } = (await captured?.checkFilesAgain()) ?? {};

  // 4.
  await removePrivateGit(run);
  await unregisterNested(run, proof.nested ?? [], toTrash);
  warnOfOtherRepositories(run, toTrash);
  const trash = await moveToTrash(run, toTrash);

  // 5.
  fate.onSecured?.(trash);
  if (proof.kind === 'folder-gone') noteEnding(run);
  if (place.gitDir) await stopMonitor(clone.git, place.gitDir);
  if (wasReady) saveRecord(run, { phase: 'removing', dropBranchAt });
  // A small folder is cleaned or deleted at once, unless others are waiting. Any other is left to a janitor.
  // Elsewhere than on Linux, asking whether a folder is in use takes too long to wait for.
  const isQuick =
    fileCount <= FEW_FILES && process.platform === 'linux' && listFolder(removedFolder(home)).length === 0;
  lease.assertHeld();
  if (place.kind === 'present') removeCheckout(run, place, { mayReuse: captured !== undefined });
  else if (record.commonDir === clone.commonDir && isPresent(record.path)) removeIfEmpty(record.path);

  // 6.
  if (place.gitDir) await removeRegistration(run, place.gitDir);
  const isUnchanged = !wasReady || dropBranchAt === record.initialCommit;
  const branchDeleted =
    dropBranchAt !== null &&
    (await deleteBranch(run, dropBranchAt, { kind: isUnchanged ? 'unchanged' : 'kept-elsewhere' }));

  // 7.
  if (branchDeleted && isUnchanged && !keepsBaseline) await unpinSubmoduleBaselines(run);
  await unpinStashes(run);
  await removeEquipment(run);
  lease.assertHeld();
  worktreeRecords.remove(clone, branch);
  logger.info({ branch, path: record.path, dropped: branchDeleted }, 'worktree removed');
  if (place.kind === 'present') await (isQuick ? cleanUpNow : scrubInBackground)(home, poolOf(clone), logger);
  return { branchDeleted, trash };
}

function checkProof({ record }: Run, place: Place, { kind }: WhySafe): void {
  // A folder that cannot be shown to be ours stays, even when the record of a half-made worktree goes.
  if (place.kind === 'broken' && kind !== 'never-ready') throw worktreeBroken(record, place);
  if ((kind === 'never-ready' && record.phase !== 'making') || (kind === 'folder-gone' && place.kind !== 'missing')) {
    throw new CoppiceError('WORKTREE_DIRTY', `${record.path} may hold work, and was kept.`, {
      hint: 'Finalize or discard it by name.',
      preservedPath: record.path,
    });
  }
  if (place.kind === 'present') refuseMountIn(place.path);
}

/** Saved refs were proved as they were saved. Returns the objects that the branch has gained, if it stays. */
async function proveCaptured(
  { clone, branch, record }: Run,
  otherRefs: string[],
  fate: BranchFate,
): Promise<Set<string>> {
  const { tip, dropBranchAt, delivered } = fate;
  for (const ref of otherRefs) await proveWork(clone.git, { ref }, [record.startCommit]);
  const stays = tip !== undefined && dropBranchAt === null;
  const work = { ref: branchRef(branch), commit: tip };
  const objects = stays ? await proveWork(clone.git, work, [record.startCommit]) : new Set<string>();
  if (delivered) {
    deliveryRecords.write(clone, delivered);
    await syncPaths(clone.commonDir, [storedFile(STORED.delivery, clone.store, branchKey(branch))]);
  }
  return objects;
}
