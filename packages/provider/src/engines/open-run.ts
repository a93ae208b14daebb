// A run is open from when it is ready until it is ended, whether or not anyone holds it meanwhile.
import { CoppiceError, printable, shellWord } from '@coppice/core';
import { readLease } from '@coppice/lease';
import {
  type Clone,
  type Context,
  type Found,
  findWorktree,
  leaseSlot,
  notAWorktree,
  type WorktreeRecord,
  worktreeHeld,
  worktreeRecords,
} from '@coppice/store';
import { notThatRun } from '../end/hold-to-end.ts';
import { findOutcomes } from '../end/outcomes.ts';
import { readEquipment } from '../equipment/equipment.ts';

export async function findRun(
  context: Context,
  name: string,
  options: { repo?: string | undefined; runId?: string | undefined },
): Promise<Found> {
  const found = await findWorktree(context, name, options.repo);
  if (found) return found;
  const { outcomes } = (await findOutcomes(context, name, options)) ?? {};
  throw outcomes ? runEnded(outcomes) : await notAWorktree(context, name, options.repo);
}

/** The worktree's record, if that run has started in it and has not been ended. */
export function requireOpenRun(clone: Clone, branch: string, runId: string): WorktreeRecord {
  const record = worktreeRecords.read(clone, branch);
  if (!record) throw runEnded({ runId, branch });
  if (record.runId !== runId)
    throw notThatRun(branch, runId, record.runId, 'Check the run id. `coppice list` shows who has the worktree now.');
  if (isOpen(clone, branch, runId)) return record;
  const lease = readLease(leaseSlot(clone, branch));
  throw lease?.liveness === 'live' && !isReady(record)
    ? worktreeHeld(branch, lease)
    : runEnded(record, isReady(record));
}

export function isReady({ phase, starting }: WorktreeRecord): boolean {
  return phase !== 'making' && !starting;
}

export function isOpen(clone: Clone, branch: string, runId: string): boolean {
  const record = worktreeRecords.read(clone, branch);
  if (record?.runId !== runId || record.phase !== 'ready' || record.starting) return false;
  return record.state !== 'released' && !record.syncing && readEquipment({ clone, record })?.stopped !== true;
}

export function runEnded({ runId, branch }: { runId: string; branch: string }, hasWorktree = false): CoppiceError {
  const name = printable(shellWord(branch));
  const hint = hasWorktree
    ? `Its worktree is still there: \`coppice finalize ${name} --run-id ${runId}\` delivers it, and a new run on the branch adopts it.`
    : 'Repeat its ending with its run id to get the result. A new run on the branch, with a new key if any, goes on with its work.';
  return new CoppiceError('WORKTREE_ENDED', `Run ${runId} on ${name} has ended.`, { hint, branch, runId });
}
