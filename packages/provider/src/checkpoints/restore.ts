// Takes a worktree back to a checkpoint. The order is what makes it safe:
//   1. Read the worktree, choose the checkpoint, and refuse what would be lost or cannot work.
//   2. Make a checkpoint of that same reading, so that the restore can be undone.
//   3. Write a note into the record, and change the worktree (put-back.ts in capture).
import {
  describeCheckpoint,
  finishRestore,
  foldersAbove,
  isSameState,
  type PresentState,
  putBack,
  readCheckpoints,
  type StoredCheckpoint,
  sidecarMatcher,
  takeCheckpoint,
} from '@coppice/capture';
import { CoppiceError, hasCode, invalidArgument, listNames, messageOf, printable, throwIfAborted } from '@coppice/core';
import { diffTrees, readStatus, type TreeChange } from '@coppice/git';
import {
  deliveryRecords,
  gitIn,
  makeScratch,
  type PresentWorktree,
  publishedRecords,
  type Restored,
  type RestoreOptions,
  type Run,
  reportEvent,
  reportStep,
  saveRecord,
} from '@coppice/store';
import { noCheckpoint, pickCheckpoint } from './names.ts';
import { refuseRestore } from './refuse-restore.ts';

/** `cutOff` is the note that the record had before it was recovered. Without `to`, that restore is the one meant. */
export async function restoreWorktree(
  worktree: PresentWorktree,
  options: RestoreOptions,
  cutOff = worktree.run.record.restoring,
): Promise<Restored> {
  const { run, gitDir } = worktree;
  const { to, signal } = options;
  if (!['undefined', 'string', 'number'].includes(typeof to))
    throw invalidArgument('to must name a checkpoint.', 'Give its number, label or id.');
  await finishRestore(worktree);
  const { clone, branch, record } = run;
  const all = await readCheckpoints(clone.git, branch);
  const describe = async (saved: StoredCheckpoint, restored: StoredCheckpoint): Promise<Restored> => {
    const changes = await diffTrees(clone.git, saved.tree, restored.tree);
    await warnOfRevealed(run, changes, leftOut);
    const files = changes.map(({ path, status }) => ({ path, status }));
    const both = { restored: describeCheckpoint(restored), saved: describeCheckpoint(saved) };
    const result = { branch, path: record.path, ...both, files, warnings: run.warnings };
    reportEvent(run, { type: 'restored', result });
    return result;
  };
  let leftOut = cutOff?.leftOut ?? [];
  const [before, meant] = [cutOff?.saved, cutOff?.to].map((ref) => all.find((one) => one.ref === ref));
  const named = to === undefined ? undefined : pickCheckpoint(branch, all, String(to));
  if (before && meant && (named ?? meant) === meant) return describe(before, meant);

  let chosen = named;
  const choose = (state: PresentState): StoredCheckpoint => {
    chosen ??= pickLatest(run, all, state);
    return chosen;
  };
  const goal = (state: PresentState): string => choose(state).tree;
  const check = (state: PresentState): Promise<void> => refuseRestore(worktree, state, choose(state));
  reportStep(options, 'checkpoint', 'Saving what is there');
  const change = { scratch: makeScratch(run), leftOut: [], goal, check };
  const { checkpoint: saved, state } = await takeCheckpoint(
    run,
    { path: record.path, gitDir },
    { reason: 'restore', signal },
    change,
  );
  const wanted = choose(state);
  ({ leftOut } = state);
  throwIfAborted(signal);

  reportStep(options, 'restore', 'Restoring the files');
  saveRecord(run, { restoring: { to: wanted.ref, saved: saved.ref, leftOut } });
  await putBack(worktree, state, wanted).catch((cause: unknown) => {
    if (hasCode(cause, 'LEASE_LOST')) throw cause;
    const hint = `Mend that and restore again. ${printable(describeCheckpoint(saved).id)} has what was there before.`;
    throw new CoppiceError('RESTORE_FAILED', `The restore stopped halfway: ${messageOf(cause)}`, {
      hint,
      branch,
      cause,
    });
  });
  warnOfSubmodules(run, state, wanted);
  return describe(saved, wanted);
}

/** An earlier branch of the same name has nothing to do with this worktree, nor has the mix that a crash left. */
function pickLatest(
  { clone, branch, record }: Run,
  all: readonly StoredCheckpoint[],
  state: PresentState,
): StoredCheckpoint {
  const delivered = record.madeBranch ? undefined : deliveryRecords.read(clone, branch);
  const continued = delivered?.baseCommit === record.baseCommit ? delivered.runId : undefined;
  const earlier = all.find(({ note }) => note.runId === continued)?.note.worktreeId;
  // The one that a take-over began with was taken in another worktree.
  const published = publishedRecords.read(clone, branch)?.checkpoint;
  const own = all.filter(({ note, commit }) => [record.id, earlier].includes(note.worktreeId) || commit === published);
  const latest = own.findLast((one) => one.note.reason !== 'recovery' && !isSameState(state, one));
  if (latest) return latest;
  const which = own.length > 0 ? ' that differs from what is there' : '';
  throw noCheckpoint(branch, `The worktree for ${printable(branch)} has no checkpoint${which}.`);
}

async function warnOfRevealed(run: Run, changes: readonly TreeChange[], leftOut: readonly string[]): Promise<void> {
  if (!changes.some(({ path }) => /(^|\/)\.gitignore$/.test(path))) return;
  const isSidecar = sidecarMatcher(run.record);
  const { untracked } = await readStatus(gitIn(run.clone, run.record.path));
  const seen = new Set(untracked.flatMap((path) => (isSidecar(path) ? [] : [path, ...foldersAbove(path)])));
  const revealed = leftOut.filter((path) => seen.has(path));
  if (revealed.length > 0)
    run.warnings.push(`Git no longer ignores these, so they now count as the run's work: ${listNames(revealed)}.`);
}

function warnOfSubmodules({ warnings }: Run, state: PresentState, { note }: StoredCheckpoint): void {
  const [now, then] = [state.submodules.map(({ path }) => path), note.submodules.map(({ path }) => path)];
  const others = [...now, ...then].filter((path) => now.includes(path) !== then.includes(path));
  if (others.length > 0)
    warnings.push(
      `These submodules were added or removed since, and their folders are left as they are: ${listNames(others)}.`,
    );
}
