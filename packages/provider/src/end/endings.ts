// The ways to end a run: finalize, discard and release. Each goes through `end`, which stops the run's processes before
// the steps and gives up the lease after them. To add a way:
//   1. Put its steps in a file of this folder. If it delivers the work, it calls `deliverWorktree`, as prune does. If it
//      only saves the work, it follows discard.ts: `withSurvey`, `saveOtherWork`, `removeWorktree`.
//   2. Give it a function here, beside `endByFinalize`. `preservingOnFailure` keeps the worktree if a step fails.
//   3. Call that from by-name.ts, for a caller who names the worktree, and from ../worktree.ts, for its handle.

import { CoppiceError, hasCode, printable } from '@coppice/core';
import { resumingGitsOnAbort } from '@coppice/git';
import {
  type FinalizeOptions,
  type LongCallOptions,
  locateWorktree,
  type Outcome,
  type Recovered,
  type Released,
  type Removed,
  type Run,
  type RunReport,
  worktreeBroken,
} from '@coppice/store';
import { clearMissing } from '../recovery/missing.ts';
import type { Equipment } from '../run/equip.ts';
import { stopRun } from '../run/stop.ts';
import { withHold } from '../run/with-hold.ts';
import { type DiscardOptions, discardWorktree } from './discard.ts';
import { finalizeWorktree } from './finalize.ts';
import { preservingOnFailure, runAborted } from './preserve.ts';
import { releaseWorktree } from './release.ts';

export interface Ending {
  run: Run;
  /** Only the process that started the run has it. */
  equipment?: Equipment | undefined;
  abortReason?: string | undefined;
}

export function endByFinalize(ending: Ending, options: FinalizeOptions): Promise<Outcome> {
  const { run, abortReason } = ending;
  return end(ending, abortReason === undefined ? options : undefined, () =>
    preservingOnFailure(run, 'finalize', async () => {
      if (abortReason !== undefined) throw runAborted(abortReason);
      const worktree = await findOrClear(run);
      if ('branchDeleted' in worktree) throw worktreeMissing(worktree);
      return finalizeWorktree(worktree, options);
    }),
  );
}

export function endByDiscard(ending: Ending, options: DiscardOptions): Promise<Removed> {
  const { run } = ending;
  return end(ending, options, async () => {
    const discard = async (): Promise<Removed> => {
      const worktree = await findOrClear(run);
      return 'branchDeleted' in worktree ? worktree : discardWorktree(worktree, options);
    };
    if (!options.onlyIfClean) return preservingOnFailure(run, 'discard', discard);
    // A refusal is no failure: the worktree stays for a later run.
    return discard().catch(async (error: unknown) => {
      if (hasCode(error, 'WORKTREE_DIRTY')) await releaseWorktree(run);
      throw error;
    });
  });
}

export function endByRelease(ending: Ending): Promise<Released> {
  return end(ending, undefined, () => releaseWorktree(ending.run));
}

export function worktreeMissing({ path, branch, warnings }: Removed): CoppiceError {
  const message = `The worktree at ${path} was deleted or never finished, so there is nothing in it to end.`;
  return new CoppiceError('WORKTREE_MISSING', [message, ...warnings].join(' '), {
    hint: `Any commits that were made on ${printable(branch)} are still on it. Start a new run to go on.`,
    path,
    branch,
  });
}

function end<T>(
  { run, equipment }: Ending,
  teardown: LongCallOptions | undefined,
  steps: () => Promise<T>,
): Promise<T & RunReport> {
  return withHold(run, async () => {
    const report = await stopRun(run, equipment, teardown);
    if (equipment) equipment.report = report;
    run.lease.assertHeld();
    return { ...(await resumingGitsOnAbort(teardown?.signal, steps)), ...report };
  });
}

/** If the folder is gone, clears what is left and says so. */
async function findOrClear(run: Run): Promise<Recovered | Removed> {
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
