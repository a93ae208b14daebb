// Takes a worktree to a checkpoint. The record has a note meanwhile, and each step can be repeated, so after a crash
// the next holder saves what is there and does it all again:
//   1. Move the branch and HEAD.
//   2. Switch the files and the index, and then those of each submodule.
//   3. Put back the command that had stopped, and the engine's blocks.
//   4. Record the checkpoint's base, if the worktree has had another since, and drop the note.
import { join } from 'node:path';
import { hasCode, isPresent, listNames, messageOf, printable } from '@coppice/core';
import { attachHead, branchRef, findCheckouts, readRef, type Stage, updateRefs } from '@coppice/git';
import {
  type CheckpointNote,
  clearGitLocks,
  deliveryRecords,
  gitIn,
  makeScratch,
  moveRefDurably,
  type PresentWorktree,
  type Run,
  recordTrust,
  saveRecord,
} from '@coppice/store';
import { writeSidecarBlock } from '../sidecars/write.ts';
import type { Checkout } from '../tree/private-index.ts';
import { switchFiles } from '../tree/switch-files.ts';
import { readInheritance } from './inherit.ts';
import { describeCheckpoint, type RunState, readCheckpoints } from './list.ts';
import { findRevealed, type PresentState } from './present.ts';
import { withoutCommittedSidecars } from './sidecars.ts';
import { readStopped, writeStoppedFiles } from './stopped.ts';
import { takeCheckpoint } from './take.ts';

/** `present` is a full reading of the worktree, which a checkpoint must have. */
export async function putBack(worktree: PresentWorktree, present: PresentState, wanted: RunState): Promise<void> {
  const { run, gitDir } = worktree;
  const { clone, branch, record } = run;
  const git = gitIn(clone, record.path);
  const isOwn = wanted.note.worktreeId === record.id;
  const note = isOwn ? wanted.note : await withoutCommittedSidecars(git, wanted.note, makeScratch(run));
  const stopped = await readStopped(git, note, branch);

  if (note.untrusted) {
    saveRecord(run, { untrusted: true });
    await recordTrust(run);
  }
  await moveHead(run, present, note);
  const [top, ...submodules] = present.checkouts;
  if (top)
    await switchCheckout(run, top, present.kept, {
      files: wanted.tree,
      index: note.index ?? note.head,
      stages: stopped.stages,
    });
  for (const checkout of submodules) await putSubmoduleBack(run, checkout, present, note);
  await writeStoppedFiles(git, gitDir, stopped);
  await writeBlocks(run);
  await recordBase(run, note);
}

/** Comes before any use of a worktree. A restore that cannot be finished must not keep it from being ended. */
export async function finishRestore(worktree: PresentWorktree): Promise<void> {
  const { run, gitDir } = worktree;
  const { restoring, path } = run.record;
  if (!restoring) return;
  const checkpoints = await readCheckpoints(run.clone.git, run.branch);
  const [wanted, saved] = [restoring.to, restoring.saved].map((ref) => checkpoints.find((one) => one.ref === ref));
  const before = saved ? ` ${printable(describeCheckpoint(saved).id)} has what was there before.` : '';
  const giveUp = (why: string): void => {
    run.warnings.push(`A restore was cut off and could not be finished, so the files may be a mix. ${why}${before}`);
    saveRecord(run, { restoring: undefined });
  };
  if (!wanted) return giveUp('Its checkpoint is gone.');
  const change = { scratch: makeScratch(run), leftOut: restoring.leftOut };
  const { state, checkpoint } = await takeCheckpoint(run, { path, gitDir }, { reason: 'recovery' }, change);
  // Under a lease that outlived the restore, nothing else knows these locks to be a dead process's.
  for (const checkout of state.checkouts) clearGitLocks(checkout.gitDir);
  try {
    await putBack(worktree, state, wanted);
  } catch (error) {
    if (!hasCode(error, 'GIT_FAILED', 'OBJECTS_MISSING')) throw error;
    return giveUp(messageOf(error));
  }
  const [to, since] = [wanted, checkpoint].map((one) => printable(describeCheckpoint(one).id));
  run.warnings.push(`A restore to ${to} was cut off, and is now finished.${before} Any edit since is in ${since}.`);
}

async function moveHead(run: Run, present: PresentState, { head, headBranch, tip }: CheckpointNote): Promise<void> {
  const { clone, branch, record, lease } = run;
  const git = gitIn(clone, record.path);
  lease.assertHeld();
  if (tip && tip !== present.tip) {
    await moveRefDurably(clone.git, { ref: branchRef(branch), from: present.tip, to: tip }, 'restore', [
      record.startCommit,
    ]);
  }
  const isOwn = headBranch === branch && tip !== null;
  if (headBranch === present.headBranch && (isOwn || head === present.head)) return;
  // Any other branch is not the run's to move.
  const isFree = async (other: string): Promise<boolean> =>
    (await readRef(git, branchRef(other))) === head &&
    (await findCheckouts(clone.git, clone.commonDir, other)).length === 0;
  if (headBranch && (isOwn || (await isFree(headBranch)))) return attachHead(git, branchRef(headBranch));
  await updateRefs(git, [{ ref: 'HEAD', to: head }], 'restore');
  if (headBranch) run.warnings.push(`HEAD is detached, because ${printable(headBranch)} has moved or is in use.`);
}

async function putSubmoduleBack(
  run: Run,
  checkout: Checkout,
  present: PresentState,
  note: CheckpointNote,
): Promise<void> {
  const { git, gitDir, prefix } = checkout;
  const [now, wanted] = [present, note].map(({ submodules }) => submodules.find(({ path }) => `${path}/` === prefix));
  if (!now || !wanted || (now.files === wanted.files && now.head === wanted.head)) return;
  const kept = await findRevealed(git, now.head, now.files, run.record.restoring?.leftOut ?? [], prefix);
  await switchCheckout(run, checkout, kept, { files: wanted.files, index: wanted.head });
  if (now.head !== wanted.head) await updateRefs(git, [{ ref: 'HEAD', to: wanted.head }], 'restore');
  await writeStoppedFiles(git, gitDir, { files: {} });
}

function switchCheckout(
  run: Run,
  { git, gitDir }: Checkout,
  kept: string[],
  wanted: { files: string; index: string; stages?: Stage[] },
): Promise<void> {
  const withoutBlocks = { ...run, record: { ...run.record, blocks: [] } };
  return switchFiles({ run: withoutBlocks, gitDir }, { git, kept, tree: '', unmerged: [], damaged: [] }, wanted);
}

async function writeBlocks(run: Run): Promise<void> {
  for (const { path, text, createdFile } of run.record.blocks) {
    if (!createdFile && !isPresent(join(run.record.path, path))) continue;
    await writeSidecarBlock(run, path, text).catch((error: unknown) => {
      if (!hasCode(error, 'INVALID_SIDECAR')) throw error;
      run.warnings.push(`The engine's block could not be put back into ${listNames([path])}: ${messageOf(error)}`);
    });
  }
}

/** After a sync, or in a later worktree of the branch, the record describes other commits than the checkpoint's. */
async function recordBase(run: Run, note: CheckpointNote): Promise<void> {
  const { clone, branch, record } = run;
  const { inherited, ...base } = await readInheritance(clone.git, note);
  const isSameBase = note.recordedBase === record.baseCommit;
  if (isSameBase && note.worktreeId === record.id) return saveRecord(run, { restoring: undefined });
  const delivered = record.madeBranch ? undefined : deliveryRecords.read(clone, branch);
  run.lease.assertHeld();
  if (!isSameBase && delivered?.baseCommit === record.baseCommit) {
    const ofOldTip = { takenIn: [], joinedBase: undefined, landed: undefined, applied: null };
    deliveryRecords.write(clone, { ...delivered, ...base, commit: base.baseCommit, ...ofOldTip });
  }
  const moved = isSameBase ? {} : { ...base, initialCommit: base.baseCommit };
  saveRecord(run, { ...moved, inherited, restoring: undefined });
}
