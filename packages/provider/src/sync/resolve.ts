// Has a command settle the conflicts of a sync. The branch does not move meanwhile, and the worktree is only borrowed:
//   1. Start a run in the branch's worktree. A delivered branch gets one for the time being.
//   2. For each conflict, detach HEAD and show it as a rebase would. Run the command, and save what it leaves.
//   3. Put the worktree back as it was, however the command ended. After a crash the next holder does that.
//   4. End the run. The sync then starts again, and finds each conflict settled (resolutions.ts).
import { readCurrentFiles, switchFiles } from '@coppice/capture';
import { CoppiceError, listNames, messageOf, printable, toCoppiceError } from '@coppice/core';
import { branchRef, diffTrees, editTree, GITLINK_MODE, plainNames, readRef, revertOf, updateRefs } from '@coppice/git';
import {
  locateWorktree,
  makeScratch,
  type SyncConflict,
  type SyncOptions,
  saveRecord,
  type Worktree,
} from '@coppice/store';
import { adoptByName } from '../create/by-name.ts';
import { createWorktree, type Started } from '../create/create.ts';
import { saveFiles, settleWorktreeSync } from '../recovery/settle-sync.ts';
import { findBackingOut } from './backed-out.ts';
import { refuseOverwriting, saveOldState, writeNote } from './carry-out.ts';
import { explainStop, syncCommand } from './explain.ts';
import { findUnsettled, labelMarkers, type Unsettled } from './markers.ts';
import { planSync, type Stop, type SyncJob } from './plan.ts';
import { findResolution, resolutionRef } from './resolutions.ts';
import { type CheckoutToSync, readReleased } from './subject.ts';

/** The `client` of a worktree that was made only to settle conflicts in. */
export const SYNC_CLIENT = 'sync';

export type OpenHandle = (started: Started) => Worktree;

interface Session {
  job: SyncJob;
  checkout: CheckoutToSync;
  handle: Worktree;
  options: SyncOptions;
}

/** `first` met a conflict, and has given up its lease since. Returns warnings. */
export async function resolveConflicts(
  first: SyncJob,
  options: SyncOptions,
  openHandle: OpenHandle,
): Promise<string[]> {
  const { clone, branch } = first.hold;
  const { signal, onProgress } = options;
  const earlier = first.subject.checkout?.worktree.run.record;
  const asked = { repo: first.request.source.top ?? clone.root, command: 'coppice sync --resolve', signal, onProgress };
  const started = earlier
    ? await adoptByName(clone.context, branch, asked)
    : await createWorktree(clone.context, { ...asked, branch, replay: false }, { client: SYNC_CLIENT });
  const { run } = started;
  const handle = openHandle(started);
  try {
    const { gitDir = '' } = locateWorktree(clone, run.record);
    const now = await readReleased({ run, gitDir }, signal);
    // If someone else came between the two leases, the next round starts from what they left.
    if (now.checkout && now.tip === first.subject.tip) {
      const job = { ...first, hold: { ...run, warnings: [] }, subject: earlier ? now : first.subject };
      const session = { job, checkout: now.checkout, handle, options };
      await planSync(job, async (stop) => (await findResolution(run, 'resolved', stop)) ?? settle(session, stop));
    }
  } finally {
    if (earlier && run.lease.isHeld()) {
      const { command, client, source, reason } = earlier;
      saveRecord(run, {
        command,
        client,
        source,
        reason,
        ...(earlier.state === 'preserved' && { state: earlier.state }),
      });
    }
    // A worktree that could not be put back keeps its note, for the next holder.
    await (earlier || run.record.syncing ? handle.release() : handle.discard());
  }
  return run.warnings;
}

/** Undefined if the command moved the branch itself, as by a rebase of its own. The next round starts from that. */
async function settle(session: Session, stop: Stop): Promise<string | undefined> {
  const { job, checkout, options } = session;
  const { worktree } = checkout;
  const { run } = worktree;
  const { message } = await explainStop(job, stop);
  const names = {
    ours: job.destination.name + (stop.baseline ? ' and your uncommitted work' : ''),
    theirs: run.branch,
  };
  const labelled = { ...stop, tree: await labelMarkers(run.clone.git, stop, names, makeScratch(run)) };
  const shown = (await findResolution(run, 'resolving', stop)) ?? labelled.tree;
  await refuseOverwriting(checkout, shown);
  if (checkout.isDirty) await saveOldState(run, checkout.state.commit, checkout);
  try {
    await showConflict(checkout, stop, shown);
    const hasMoved = async (): Promise<boolean> =>
      (await readRef(run.clone.git, branchRef(run.branch))) !== checkout.state.commit;
    await callResolver(session, stop, message).catch(async (cause: unknown) => {
      throw notSettled(session, stop, messageOf(cause), { cause, hasMoved: await hasMoved() });
    });
    if (await hasMoved()) return undefined;
    const current = await readCurrentFiles(worktree, { onto: stop.onto, leftOut: checkout.leftOut });
    // Submodules stay where they were while the conflict is shown.
    const behind = (await diffTrees(current.git, shown, current.tree)).filter(
      ({ path, mode, oldMode }) => [mode, oldMode].includes(GITLINK_MODE) && !stop.files.includes(path),
    );
    const tree = await editTree(current.git, current.tree, behind.map(revertOf), makeScratch(run));
    const backingOut = await findBackingOut(current, stop, tree);
    if (backingOut) throw notSettled(session, stop, backingOut, {});
    refuseUnsettled(session, stop, await findUnsettled(current.git, labelled, tree, current.unmerged), current.damaged);
    await saveFiles(run, resolutionRef(run, 'resolved', stop), stop.onto, tree);
    return tree;
  } finally {
    if (!options.signal?.aborted) options.onProgress?.({ step: 'restore', message: 'Putting the worktree back' });
    await settleWorktreeSync(worktree);
  }
}

async function showConflict(checkout: CheckoutToSync, stop: Stop, files: string): Promise<void> {
  const { worktree, leftOut, state } = checkout;
  const { run } = worktree;
  const current = await readCurrentFiles(worktree, { onto: stop.onto, leftOut });
  const edited = await diffTrees(current.git, state.files, current.tree);
  if (edited.some(({ mode }) => mode !== GITLINK_MODE)) {
    const message = `The worktree for ${printable(run.branch)} was edited during the sync. Nothing was changed.`;
    throw new CoppiceError('SYNC_FAILED', message, { hint: 'Sync again.', branch: run.branch, path: run.record.path });
  }
  await writeNote(checkout, { onto: stop.onto, files });
  await updateRefs(
    current.git,
    [
      { ref: 'HEAD', to: stop.onto },
      { ref: 'ORIG_HEAD', to: null },
    ],
    'show a conflict',
  );
  await switchFiles(worktree, current, { files, index: files, stages: stop.stages });
  const { syncing } = run.record;
  saveRecord(run, { syncing: syncing && { ...syncing, attemptRef: resolutionRef(run, 'resolving', stop) } });
}

async function callResolver(
  { handle, options: { resolve, signal } }: Session,
  { files }: Stop,
  message: string,
): Promise<void> {
  const { path } = handle;
  const exec: SyncConflict['exec'] = (file, args, given = {}) =>
    handle.exec(file, args, {
      signal,
      cwd: path,
      ...given,
      env: { COPPICE_CONFLICTS: files.join('\n'), ...given.env },
    });
  if (typeof resolve === 'function') await resolve({ path, files, message, exec });
  else if (resolve?.[0]) await exec(resolve[0], resolve.slice(1));
}

function refuseUnsettled(
  session: Session,
  stop: Stop,
  { withMarkers, unanswered }: Unsettled,
  damaged: string[],
): void {
  const causes = [
    withMarkers.length > 0 && `Conflict markers are left in ${listNames(withMarkers)}.`,
    unanswered.length > 0 && `These conflicts have no markers, and were not answered: ${listNames(unanswered)}.`,
    damaged.length > 0 && `The markers of the engine's block in ${listNames(damaged)} are damaged.`,
  ].filter(Boolean);
  if (causes.length === 0) return;
  const advice =
    unanswered.length > 0
      ? ' There, edit or delete such a file, or keep it as it is with `git add`. `git checkout --theirs` takes the version of the run.'
      : '';
  throw notSettled(session, { ...stop, files: [...withMarkers, ...unanswered, ...damaged] }, causes.join(' '), {
    advice,
  });
}

function notSettled(
  { job, options }: Session,
  stop: Stop,
  why: string,
  { advice = '', cause, hasMoved }: { advice?: string; cause?: unknown; hasMoved?: boolean },
): CoppiceError {
  const { branch } = job.hold;
  const message = `${why.replace(/\.?$/, '.')} ${printable(branch)} ${hasMoved ? 'is where the command moved it' : 'is as it was'}.`;
  const hint = `What was settled so far is saved, and \`${syncCommand(branch, options)} --resolve [-- <command>]\` goes on from there.${advice}`;
  const { code, exitCode, stdout, stderr } =
    cause === undefined ? ({} as Partial<CoppiceError>) : toCoppiceError(cause);
  const details = { hint, branch, files: plainNames(stop.files), exitCode, stdout, stderr, cause };
  return new CoppiceError(
    code === 'CANCELLED' || code === 'COMMAND_NOT_FOUND' ? code : 'SYNC_CONFLICT',
    message,
    details,
  );
}
