// Moves the branch to where a plan has put it. The order is what makes a crash harmless:
//   1. Refuse what the worktree cannot follow.
//   2. Save the branch as it is, with its uncommitted files.
//   3. Write the note, move the branch unless someone else has, and settle the note (recovery/settle-sync.ts).
import { join } from 'node:path';
import { findInTheWay } from '@coppice/capture';
import { CoppiceError, listNames, printable, throwIfAborted } from '@coppice/core';
import { branchRef, diffTrees, GITLINK_MODE, readGitLink } from '@coppice/git';
import {
  deliveryRecords,
  type Hold,
  moveRefDurably,
  type SyncedBase,
  type SyncNote,
  saveCommit,
  savedRef,
  saveRecord,
} from '@coppice/store';
import { commitFiles, saveFiles, settleDeliveredSync, settleWorktreeSync } from '../recovery/settle-sync.ts';
import { pinSubmodules } from './baseline.ts';
import type { SyncJob, SyncPlan } from './plan.ts';
import { type CheckoutToSync, mustFinalize } from './subject.ts';

/** Returns the ref that keeps the branch as it was; null if it stays where it is. */
export async function carryOut(job: SyncJob, plan: SyncPlan): Promise<string | null> {
  const { hold, subject, request } = job;
  const { clone, branch } = hold;
  const { tip, checkout } = subject;
  const base = describeBase(job, plan);
  const isMoving = plan.commit !== tip;
  if (!isMoving && base.baseCommit === subject.baseCommit && base.target === subject.target) return null;
  if (checkout) await refuseSubmodules(checkout, plan);
  if (checkout) await refuseOverwriting(checkout, plan.files);
  throwIfAborted(request.options.signal);

  if (plan.baseline) await pinSubmodules(hold, plan.baseline);
  const saved = isMoving ? await saveOldState(hold, tip, checkout) : null;
  const delivered = deliveryRecords.read(clone, branch);
  if (checkout) await writeNote(checkout, { onto: plan.commit, files: plan.files, after: { index: plan.index, base } });
  else if (delivered) deliveryRecords.write(clone, { ...delivered, syncing: base });
  try {
    hold.lease.assertHeld();
    const move = { ref: branchRef(branch), from: tip, to: plan.commit };
    if (isMoving) await moveRefDurably(clone.git, move, 'sync', [job.destination.commit]);
  } finally {
    await (checkout ? settleWorktreeSync(checkout.worktree) : settleDeliveredSync(hold));
  }
  return saved;
}

/** As in a stash, uncommitted files are a commit on the tip, and the index is that commit's second parent. */
export async function saveOldState(
  { clone: { git }, branch }: Hold,
  tip: string,
  checkout: CheckoutToSync | undefined,
): Promise<string> {
  const ref = await saveCommit(git, branch, 'before-sync', tip);
  if (!checkout?.isDirty) return ref;
  const { index, files } = checkout.state;
  const parents = [tip, await commitFiles(git, branch, index, [tip])];
  return saveCommit(git, branch, 'before-sync', await commitFiles(git, branch, files, parents));
}

/** From here on the files may change. A ref keeps the new ones from a gc for as long as the note names them. */
export async function writeNote(
  { worktree: { run }, state, leftOut }: CheckoutToSync,
  change: Pick<SyncNote, 'onto' | 'files' | 'after'>,
): Promise<void> {
  saveRecord(run, { syncing: { before: state, leftOut, ...change } });
  await saveFiles(run, savedRef(run.branch, 'syncing', 'files'), change.onto, change.files);
}

export async function refuseOverwriting(
  { worktree: { run }, state, leftOut }: CheckoutToSync,
  files: string,
): Promise<void> {
  const { clone, branch, record } = run;
  const added = (await diffTrees(clone.git, state.files, files)).filter(({ status }) => status === 'added');
  const inTheWay = findInTheWay(
    record.path,
    leftOut,
    added.map(({ path }) => path),
  );
  if (inTheWay.length === 0) return;
  const message = `Ignored files or sidecars of ${printable(branch)} stand where tracked files must go: ${listNames(inTheWay)}. Nothing was changed.`;
  const hint = `Move them out of ${printable(record.path)}, and sync again.`;
  throw new CoppiceError('SYNC_FAILED', message, { hint, branch, path: record.path, files: inTheWay });
}

/** A submodule that stayed behind would be delivered as a change of the run's. */
async function refuseSubmodules({ worktree: { run }, state }: CheckoutToSync, plan: SyncPlan): Promise<void> {
  const { clone, branch, record } = run;
  const changes = [
    ...(await diffTrees(clone.git, state.files, plan.files)),
    ...(await diffTrees(clone.git, state.commit, state.files)),
  ];
  const paths = changes.flatMap(({ path, oldMode }) =>
    oldMode === GITLINK_MODE && readGitLink(join(record.path, path)) ? path : [],
  );
  if (paths.length > 0)
    throw mustFinalize(
      branch,
      `These submodules would have to move, or have uncommitted work: ${listNames([...new Set(paths)])}.`,
    );
}

function describeBase({ subject, destination }: SyncJob, { start, baseline, commit }: SyncPlan): SyncedBase {
  const { stray } = subject;
  return {
    commit,
    baseCommit: baseline?.commit ?? start,
    baseline: baseline?.commit ?? null,
    // The old start is how apply and land notice work that undoes others' commits, which a sync must not hide.
    startCommit: (stray.undone.length > 0 && subject.startCommit) || start,
    target: destination.newTarget ?? subject.target,
    lostBaseline: (stray.folded.length > 0 && subject.baseline) || undefined,
  };
}
