// A sync writes a note, moves the branch, and then calls this, as does the next holder after a crash. The branch decides:
//   - If it has moved, the worktree's files and the records follow it.
//   - If it has not, the worktree goes back to how it was. What a command did about a conflict is saved for the next try.
//   - If someone else has moved it since, the files are theirs and stay as they are.
import { type CurrentFiles, isAncestorIfPresent, readCurrentFiles, switchFiles } from '@coppice/capture';
import { listNames, printable } from '@coppice/core';
import {
  attachHead,
  branchRef,
  diffTrees,
  editTree,
  type Git,
  quitOperation,
  readRef,
  resolveCommit,
  SCRATCH_COMMITTER,
  updateRefs,
  writeCommit,
} from '@coppice/git';
import {
  type DeliveryRecord,
  deliveryRecords,
  type Hold,
  makeScratch,
  type PresentWorktree,
  proveWork,
  type Run,
  type SyncedBase,
  type SyncNote,
  saveCommit,
  savedRef,
  saveRecord,
  setSavedRef,
  withSyncedWrites,
} from '@coppice/store';

export async function settleDeliveredSync({ clone, branch, lease }: Hold): Promise<void> {
  const delivered = deliveryRecords.read(clone, branch);
  if (!delivered?.syncing) return;
  const tip = await readRef(clone.git, branchRef(branch));
  const hasMoved = tip !== undefined && (await isAncestorIfPresent(clone.git, delivered.syncing.commit, tip));
  // The new tip may be an ancestor of the old one.
  const isDone =
    hasMoved && (tip === delivered.syncing.commit || !(await isAncestorIfPresent(clone.git, delivered.commit, tip)));
  lease.assertHeld();
  deliveryRecords.write(clone, {
    ...(isDone ? withBase(delivered, delivered.syncing) : delivered),
    syncing: undefined,
  });
}

export async function settleWorktreeSync(worktree: PresentWorktree): Promise<void> {
  const { run } = worktree;
  const { clone, branch, record } = run;
  if (!record.syncing) return;
  const { before, after, files } = record.syncing;
  const tip = await readRef(clone.git, branchRef(branch));
  const hasMoved = after !== undefined && tip === after.base.commit;
  if (hasMoved || tip === before.commit) {
    const current = await readCurrentFiles(worktree, record.syncing);
    const note = await saveAttempt(run, record.syncing, current);
    const wanted = hasMoved ? { files, index: after.index } : before;
    await switchFiles(worktree, current, { ...wanted, files: await keepLaterEdits(run, note, current, wanted.files) });
    // A command that was given a conflict may have begun a merge or rebase of its own.
    if (!after) await quitOperation(current.git, worktree.gitDir);
    await attachHead(current.git, branchRef(branch));
  } else {
    await saveCommit(clone.git, branch, 'before-sync', before.commit);
    const saved = savedRef(branch, 'before-sync', '*');
    run.warnings.push(
      `${printable(branch)} was moved during a sync, so its files are left as they are. ${saved} has them as they were.`,
    );
  }

  const isBuiltOn =
    after && tip && tip !== before.commit && (await isAncestorIfPresent(clone.git, after.base.commit, tip));
  await updateRefs(clone.git, [{ ref: savedRef(branch, 'syncing', 'files'), to: null }], 'synced');
  if (after && (hasMoved || isBuiltOn)) recordBase(run, after.base);
  else saveRecord(run, { syncing: undefined });
}

/** Gives `files` a ref, as a commit on `onto`. */
export async function saveFiles({ clone, branch }: Hold, ref: string, onto: string, files: string): Promise<void> {
  const git = withSyncedWrites(clone.git);
  const commit = await commitFiles(git, branch, files, [onto]);
  await setSavedRef(git, branch, ref, commit);
  await proveWork(git, { ref, commit }, ['--branches', '--remotes']);
}

export function commitFiles(git: Git, branch: string, files: string, parents: string[]): Promise<string> {
  const content = { tree: `${files}^{tree}`, parents, message: `The files of ${branch} during a sync\n` };
  return writeCommit(git, content, SCRATCH_COMMITTER);
}

/** Whether `tree` changes a file that was shown as changed. Other files say nothing, since a reset leaves untracked ones. */
async function keepsShownChange(git: Git, { onto, files }: SyncNote, tree: string): Promise<boolean> {
  const shown = new Set((await diffTrees(git, onto, files)).map(({ path }) => path));
  // A conflict with no markers may show no change at all.
  return shown.size === 0 || (await diffTrees(git, onto, tree)).some(({ path }) => shown.has(path));
}

/** Notes the attempt as saved before any file changes, so that a half-restored worktree is never taken for one. */
async function saveAttempt(run: Run, note: SyncNote, { git, tree }: CurrentFiles): Promise<SyncNote> {
  if (!note.attemptRef) return note;
  const isChanged = (await diffTrees(git, note.files, tree)).length > 0;
  if (isChanged && (await diffTrees(git, note.onto, tree)).length > 0) {
    // Files from another commit, or after a reset, are no attempt at this conflict. The next try must not start from them.
    const head = await resolveCommit(git, 'HEAD');
    const isOnConflict = head && (await isAncestorIfPresent(git, note.onto, head));
    if (isOnConflict && (await keepsShownChange(git, note, tree)))
      await saveFiles(run, note.attemptRef, note.onto, tree);
    else
      await saveCommit(
        run.clone.git,
        run.branch,
        'during-sync',
        await commitFiles(git, run.branch, tree, [head ?? note.onto]),
      );
  }
  const syncing = { ...note, files: isChanged ? tree : note.files, attemptRef: undefined };
  saveRecord(run, { syncing });
  return syncing;
}

/** Edits made since the note was written stay in files that the sync does not change. Any others are saved first. */
async function keepLaterEdits(run: Run, note: SyncNote, { git, tree }: CurrentFiles, wanted: string): Promise<string> {
  const pathsOf = async (from: string, to: string): Promise<Set<string>> =>
    new Set((await diffTrees(git, from, to)).map(({ path }) => path));
  const notFromSync = await pathsOf(note.files, tree);
  const edits = (await diffTrees(git, note.before.files, tree)).filter(({ path }) => notFromSync.has(path));
  if (edits.length === 0) return wanted;
  const synced = await pathsOf(note.before.files, note.files);
  const lost = edits.filter(({ path, status }) => synced.has(path) && status !== 'deleted').map(({ path }) => path);
  // Saved in any case, since a file that stays may yet have to give way to a folder.
  const ref = await saveCommit(
    run.clone.git,
    run.branch,
    'during-sync',
    await commitFiles(git, run.branch, tree, [note.before.commit]),
  );
  if (lost.length > 0)
    run.warnings.push(
      `These files were edited during a sync that replaces them, and are saved as ${ref}: ${listNames(lost)}.`,
    );
  return editTree(
    git,
    wanted,
    edits.filter(({ path }) => !synced.has(path)),
    makeScratch(run),
  );
}

/** The worktree's record goes last, since it has the note. */
function recordBase(run: Run, base: SyncedBase): void {
  const { clone, branch, record } = run;
  const { baseCommit, baseline, startCommit, target } = base;
  const delivered = record.madeBranch ? undefined : deliveryRecords.read(clone, branch);
  run.lease.assertHeld();
  if (delivered?.baseCommit === record.baseCommit) deliveryRecords.write(clone, withBase(delivered, base));
  saveRecord(run, { initialCommit: baseCommit, baseCommit, baseline, startCommit, target, syncing: undefined });
}

function withBase(delivered: DeliveryRecord, base: SyncedBase): DeliveryRecord {
  const ofOldTip = { joinedBase: undefined, landed: undefined, applied: null };
  const lostBaseline = base.lostBaseline ?? delivered.lostBaseline;
  const baselineMixedIn = delivered.baselineMixedIn || lostBaseline !== undefined;
  return { ...delivered, ...base, lostBaseline, baselineMixedIn, takenIn: [], ...ofOldTip };
}
