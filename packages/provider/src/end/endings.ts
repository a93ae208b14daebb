// The ways to end a run: finalize, discard and release. Each goes through `end`, which stops the run's processes before
// the steps and gives up the lease after them. Prune and the adapters hold the lease already, so they call `stopRun` and
// the steps themselves. To add a way:
//   1. Put its steps in a file of this folder. If it delivers the work, it calls `deliverWorktree`, as prune does. If it
//      only saves the work, it follows discard.ts: `withSurvey`, `saveOtherWork`, `removeWorktree`.
//   2. Give it a function here, beside `endByFinalize`. `preservingOnFailure` keeps the worktree if a step fails.
//   3. Call that from by-name.ts for `WorktreeProvider`, and from ../engines/handle-endings.ts for `Worktree`. List its options in
//      ../method-options.ts.

import { attemptOrLog, CoppiceError, hasCode, printable, shellWord, toCoppiceError } from '@coppice/core';
import { branchRef, readRef, resumingGitsOnAbort } from '@coppice/git';
import {
  type EndingKind,
  type EventDetails,
  emptyReport,
  type FinalizeOptions,
  type LongCallOptions,
  locateWorktree,
  lockRegistration,
  type Outcome,
  type PresentWorktree,
  proveWork,
  type Released,
  type Removed,
  type Run,
  type RunReport,
  reportEvent,
  saveRecord,
  worktreeBroken,
} from '@coppice/store';
import { unpublishEnded } from '../branches/unpublish.ts';
import type { Equipment } from '../equipment/equipment.ts';
import { logFailure } from '../equipment/fallbacks.ts';
import { saveSandboxGit } from '../equipment/sandbox-git.ts';
import { stopRun } from '../equipment/stop.ts';
import { withHold } from '../equipment/with-hold.ts';
import { withNotices } from '../notices/notices.ts';
import { clearMissing, resetAfterFailedEnding } from '../recovery/recover.ts';
import { type DiscardOptions, discardWorktree } from './discard.ts';
import { finalizeWorktree } from './finalize.ts';
import { saveOutcome } from './outcomes.ts';

export interface RunToEnd {
  run: Run;
  /** Only the process that started the run has it. */
  equipment?: Equipment | undefined;
  abortReason?: string | undefined;
}

export function endByFinalize(ending: RunToEnd, options: FinalizeOptions): Promise<Outcome> {
  const { run, abortReason } = ending;
  return end(ending, { by: 'finalize', asked: options }, abortReason === undefined ? options : undefined, () =>
    preservingOnFailure(run, 'finalize', async () => {
      if (abortReason !== undefined) {
        const message = `The run was aborted (${printable(abortReason)}), so nothing was committed.`;
        throw new CoppiceError('FINALIZE_FAILED', message, { hint: 'Look at what it did.', reason: abortReason });
      }
      return finalizeWorktree(refuseGone(await findOrClear(run)), options);
    }),
  );
}

export function endByDiscard(ending: RunToEnd, options: DiscardOptions): Promise<Removed> {
  const { run } = ending;
  return end(ending, { by: kindOfDiscard(options) }, options, async () => {
    const discard = async (): Promise<Removed> => {
      const worktree = await findOrClear(run);
      return wasGone(worktree) ? worktree : discardWorktree(worktree, options);
    };
    if (!options.onlyIfClean) return preservingOnFailure(run, 'discard', discard);
    // A refusal is no failure: the worktree stays for a later run.
    return discard().catch(async (error: unknown) => {
      if (hasCode(error, 'WORKTREE_DIRTY')) await releaseWorktree(run);
      throw error;
    });
  });
}

export function endByRelease(ending: RunToEnd): Promise<Released> {
  return end(ending, { by: 'release' }, undefined, () => releaseWorktree(ending.run));
}

export function kindOfDiscard({ keepBranch }: DiscardOptions): EndingKind {
  return keepBranch ? 'destroy' : 'discard';
}

/** Whether the folder was gone already, so that the ending only cleared what was left. */
export function wasGone(found: object): found is Removed {
  return 'branchDeleted' in found;
}

export function refuseGone<T extends object>(found: T | Removed): T {
  if (!wasGone(found)) return found;
  const { path, branch, warnings } = found;
  const message = `The worktree at ${path} was deleted or never finished, so there is nothing in it to end.`;
  const hint = `Any commits that were made on ${printable(branch)} are still on it. Start a new run to go on.`;
  throw new CoppiceError('WORKTREE_MISSING', [message, ...warnings].join(' '), { hint, path, branch });
}

const EVENTS = { finalize: 'finalized', discard: 'discarded', destroy: 'discarded', release: 'released' } as const;

/** `removal` is undefined if the worktree stays, which then is not torn down. */
async function end<T extends object>(
  { run, equipment }: RunToEnd,
  { by, asked }: { by: EndingKind; asked?: FinalizeOptions },
  removal: LongCallOptions | undefined,
  steps: () => Promise<T>,
): Promise<T & RunReport> {
  const { runId } = run.record;
  const mark = (): void => run.lease.markEnding({ runId, by });
  if (equipment && run.lease.isHeld()) attemptOrLog(run.clone.context.logger, 'could not note an ending', mark);
  run.onSecured = (result) => saveOutcome(run, { by, result }, false);
  const result = await withHold(run, async () => {
    const report = await stopRun(run, equipment, removal);
    if (equipment) equipment.report = report;
    run.lease.assertHeld();
    const ended = await withNotices(run, async () => ({
      ...(await resumingGitsOnAbort(removal?.signal, steps)),
      ...report,
    }));
    Object.assign(report, { sourceChanges: ended.sourceChanges, sharedChanges: ended.sharedChanges });
    if (removal)
      run.warnings.push(...(await unpublishEnded(run.clone, run.branch, removal, asked ? 'finalize' : 'discard')));
    saveOutcome(run, { by, asked, result: ended }, true);
    return ended;
  }).catch((error: unknown) => {
    if (!hasCode(error, 'LEASE_LOST')) reportEvent(run, { type: 'ending-failed', error: toCoppiceError(error) });
    throw error;
  });
  reportEvent(run, { type: EVENTS[by], result: result as object } as EventDetails);
  return result;
}

/** If the folder is gone, clears what is left and says so. */
async function findOrClear(run: Run): Promise<PresentWorktree | Removed> {
  const { clone, branch, record, warnings } = run;
  const place = locateWorktree(clone, record);
  if (place.kind === 'broken') throw worktreeBroken(record, place);
  if (place.kind === 'present') {
    run.record = { ...record, path: place.path };
    return { run, gitDir: place.gitDir };
  }
  const branchDeleted = await clearMissing(run, place);
  return { path: record.path, branch, branchDeleted, savedRef: null, trash: null, warnings };
}

/** Leaves the worktree for a later run. One that was aborted or failed to finalize stays preserved. */
async function releaseWorktree(run: Run): Promise<Released> {
  await saveSandboxGit(run);
  const preserved = run.record.state === 'preserved';
  saveRecord(run, { state: preserved ? 'preserved' : 'released', usedAt: new Date().toISOString() });
  const { gitDir } = locateWorktree(run.clone, run.record);
  if (gitDir && !preserved) lockRegistration(gitDir, undefined);
  const released = await describeReleased(run);
  if (!released.commit || released.commit === run.record.initialCommit) return released;
  // The folder stays, so a branch that is not whole is only a warning.
  await proveWork(run.clone.git, { ref: branchRef(run.branch) }, [run.record.startCommit]).catch((error: unknown) => {
    const { message, hint } = toCoppiceError(error);
    run.warnings.push(`${message} ${hint}`);
  });
  return released;
}

export async function describeReleased({ clone, branch, record, warnings }: Run): Promise<Released> {
  const commit = (await readRef(clone.git, branchRef(branch))) ?? null;
  return { path: record.path, branch, commit, warnings, ...emptyReport() };
}

/** Runs the steps that end a worktree. If they fail while its folder is in place, it is kept and the error says where. */
async function preservingOnFailure<T>(run: Run, command: 'finalize' | 'discard', steps: () => Promise<T>): Promise<T> {
  try {
    return await steps();
  } catch (error) {
    run.lease.assertHeld();
    const cause = toCoppiceError(error);
    if (locateWorktree(run.clone, run.record).kind === 'missing') throw cause;
    // On a full disk even this fails. The worktree then shows as abandoned, and is as safe.
    const log = logFailure(run.clone.context.logger, 'could not mark the worktree as preserved');
    await markPreserved(run, cause.reason ?? cause.message).catch(log);
    const { path: preservedPath, branch } = run.record;
    const name = printable(shellWord(branch));
    const next =
      command === 'finalize'
        ? `\`coppice finalize ${name}\` delivers it; \`coppice discard ${name}\` drops it`
        : `\`coppice discard ${name}\` tries again`;
    const code = hasCode(cause, 'CANCELLED') ? 'CANCELLED' : 'FINALIZE_FAILED';
    const { message, hint, files, reason } = cause;
    const facts = { preservedPath, branch, ...(files && { files }), ...(reason !== undefined && { reason }), cause };
    const kept = `${message} The worktree is kept at ${preservedPath}`;
    throw new CoppiceError(code, kept, { hint: `${hint} Then ${next}.`, ...facts });
  }
}

async function markPreserved(run: Run, reason: string): Promise<void> {
  saveRecord(run, { state: 'preserved', reason, usedAt: new Date().toISOString() });
  await resetAfterFailedEnding(run);
}
