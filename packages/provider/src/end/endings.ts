// The ways to end a run, for a worktree's own handle and for a caller who names it. Each gives up the lease.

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
  releaseHold,
  worktreeBroken,
} from '@coppice/store';
import { clearMissing } from '../recovery/missing.ts';
import type { Equipment } from '../run/equip.ts';
import { stopRun } from '../run/stop.ts';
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
      const worktree = await findWorktree(run);
      if ('branchDeleted' in worktree) throw worktreeMissing(worktree);
      return finalizeWorktree(worktree, options);
    }),
  );
}

export function endByDiscard(ending: Ending, options: DiscardOptions): Promise<Removed> {
  const { run } = ending;
  return end(ending, options, async () => {
    const discard = async (): Promise<Removed> => {
      const worktree = await findWorktree(run);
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

export function worktreeMissing({
  path,
  branch,
  warnings,
}: Pick<Removed, 'path' | 'branch' | 'warnings'>): CoppiceError {
  const message = [
    `The worktree at ${path} was deleted or never finished, so there is nothing in it to end.`,
    ...warnings,
  ].join(' ');
  return new CoppiceError('WORKTREE_MISSING', message, {
    hint: `Any commits that were made on ${printable(branch)} are still on it. Start a new run to go on.`,
    path,
    branch,
  });
}

async function end<T>(
  { run, equipment }: Ending,
  teardown: LongCallOptions | undefined,
  steps: () => Promise<T>,
): Promise<T & RunReport> {
  try {
    const report = await stopRun(run, equipment, teardown);
    if (equipment) equipment.report = report;
    run.lease.assertHeld();
    return { ...(await resumingGitsOnAbort(teardown?.signal, steps)), ...report };
  } finally {
    releaseHold(run);
  }
}

/** If the folder is gone, clears what is left and says so. */
async function findWorktree(run: Run): Promise<Recovered | Removed> {
  const { clone, branch, record, warnings } = run;
  const place = locateWorktree(clone, record);
  if (place.kind === 'broken') throw worktreeBroken(record, place);
  if (place.kind === 'present') {
    run.record = { ...record, path: place.path };
    return { run, gitDir: place.gitDir };
  }
  return {
    path: record.path,
    branch,
    branchDeleted: await clearMissing(run, place),
    savedRef: null,
    trash: null,
    warnings,
  };
}
