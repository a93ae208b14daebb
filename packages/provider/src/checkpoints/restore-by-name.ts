// A restore by name takes the lease of a worktree that nobody holds. One that `coppice create` holds stays held, so
// that restore works under the holder's lease.
import { join } from 'node:path';
import { CoppiceError, printable, randomId, shellWord } from '@coppice/core';
import { describeHolder, Lease, type LeaseStatus, readLease, withShortLock } from '@coppice/lease';
import { findMarkedProcesses, isRunning, listAncestry, listProcesses, sharesPids } from '@coppice/processes';
import { markOf } from '@coppice/runtime';
import {
  type Context,
  clearScratch,
  type Found,
  holdBranch,
  leaseSlot,
  type RestoreByNameOptions,
  type Restored,
  type RestoreOptions,
  type Run,
  requireWorktree,
  worktreeRecords,
} from '@coppice/store';
import { withHold } from '../equipment/with-hold.ts';
import { recoverWorktree, waitForGitsOf } from '../recovery/recover.ts';
import { requireReady } from './checkpoint.ts';
import { restoreWorktree } from './restore.ts';

export async function restoreByName(context: Context, name: string, options: RestoreByNameOptions): Promise<Restored> {
  const found = await requireWorktree(context, name, options.repo);
  const { clone, record } = found;
  const { branch } = record;
  const { runId } = options;
  if (runId !== undefined && runId !== record.runId) {
    const message = `The worktree for ${printable(branch)} was last used by run ${record.runId}, not ${printable(runId)}.`;
    throw new CoppiceError('LEASE_LOST', message, { hint: 'Check the run id.', branch });
  }
  const slot = leaseSlot(clone, branch);
  const status = readLease(slot);
  if (status?.liveness === 'live' && !status.claim.brief) {
    refuseLiveRun(found, status, runId);
    const lease = new Lease(slot, status.token, status.claim, undefined);
    const run = { ...found, branch, runId: record.runId, lease, warnings: [] };
    return restoreHeld(run, options).finally(() => clearScratch(run));
  }
  requireReady(found);
  const hold = await holdBranch(clone, branch, { runId: randomId(), command: 'coppice restore' });
  return withHold(hold, async () => {
    const cutOff = worktreeRecords.read(clone, branch)?.restoring;
    const worktree = await recoverWorktree(hold);
    if (worktree) return restoreWorktree(worktree, options, cutOff);
    const hint = '`coppice run --fork BRANCH:NUMBER` starts a new run from a checkpoint.';
    throw new CoppiceError('WORKTREE_MISSING', `The worktree for ${printable(branch)} is gone.`, { hint, branch });
  });
}

/** For a caller that shares the lease with others, who take turns. */
export function restoreHeld(run: Run, options: RestoreOptions): Promise<Restored> {
  const { clone, branch, runId } = run;
  const request = { runId, purpose: 'restoring a checkpoint', signal: options.signal };
  return withShortLock(join(clone.store, 'locks', `restore-${run.record.id}`), request, async (lock) => {
    run.lease.assertHeld();
    if (lock.previous?.holder.pid) await waitForGitsOf(lock.previous.holder.pid);
    const own = { ...run, record: worktreeRecords.read(clone, branch) ?? run.record, warnings: [] };
    try {
      return await restoreWorktree({ run: own, gitDir: requireReady(own).gitDir }, options);
    } finally {
      run.record = own.record;
    }
  });
}

function refuseLiveRun({ record: { branch } }: Found, { holder, claim }: LeaseStatus, runId: string | undefined): void {
  const name = printable(shellWord(branch));
  const refuse = (why: string, hint: string): CoppiceError =>
    new CoppiceError('WORKTREE_HELD', `${printable(branch)} is held by ${describeHolder(holder)}${why}.`, {
      hint,
      branch,
      holder,
    });
  const meanwhile = `\`coppice run --fork ${name}:NUMBER\` starts another run from a checkpoint.`;
  if (claim.beats || !sharesPids(claim.machine))
    throw refuse('', `Restore it once that run has ended. Meanwhile, ${meanwhile}`);
  if (claim.owner && runId === undefined)
    throw refuse('', `If that run is yours, give --run-id ${holder.runId}. Otherwise ${meanwhile}`);
  const callers = new Set(listAncestry(listProcesses(), process.pid).map(({ pid }) => pid));
  const commands = claim.commands.filter(isRunning).map(({ pid }) => pid);
  const [pid] = [...commands, ...findMarkedProcesses(markOf(claim.runId))].filter((one) => !callers.has(one));
  if (pid !== undefined) throw refuse(`, and its process ${pid} is running`, `End that first. Meanwhile, ${meanwhile}`);
}
