// A restore by name takes the lease of a worktree that nobody holds. One that `coppice create` holds stays held, so
// that restore works under the holder's lease.
import { join } from 'node:path';
import { CoppiceError, type Holder, printable, randomId, shellWord } from '@coppice/core';
import { describeHolder, type LeaseStatus, readLease, withShortLock } from '@coppice/lease';
import {
  findMarkedProcesses,
  isRunning,
  listAncestry,
  listProcesses,
  sharesPids,
  thisMachine,
} from '@coppice/processes';
import { markOf } from '@coppice/runtime';
import {
  branchKey,
  type Context,
  clearScratch,
  type Found,
  findWorktree,
  holdBranch,
  leaseSlot,
  notAWorktree,
  type RestoreByNameOptions,
  type Restored,
  type RestoreOptions,
  type Run,
  releaseHold,
  worktreeRecords,
} from '@coppice/store';
import { withHold } from '../equipment/with-hold.ts';
import { recoverWorktree, waitForGitsOf } from '../recovery/recover.ts';
import { listCheckpointsByName, requireReady } from './checkpoint.ts';
import { restoreWorktree } from './restore.ts';

export async function restoreByName(context: Context, name: string, options: RestoreByNameOptions): Promise<Restored> {
  const found = await findWorktree(context, name, options.repo);
  if (!found) throw await explainNoWorktree(context, name, options.repo);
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
    const shared = await holdBranch(clone, branch, { runId: record.runId, command: 'coppice restore', joins: true });
    try {
      return await restoreHeld({ ...shared, record }, options);
    } finally {
      // If the holder has just gone, this is the only one.
      if (readLease(slot)?.token === status.token) shared.lease.letGo();
      else releaseHold(shared);
    }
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

/** For a caller that shares the lease with others, who take turns at the worktree's record. */
export function restoreHeld(run: Run, options: RestoreOptions): Promise<Restored> {
  const { clone, branch, runId } = run;
  const request = { runId, purpose: 'restoring a checkpoint', signal: options.signal };
  return withShortLock(join(clone.store, 'locks', `sidecars-${branchKey(branch)}`), request, async (lock) => {
    run.lease.assertHeld();
    refuseOtherProcesses(run);
    if (lock.previous?.holder.pid) await waitForGitsOf(lock.previous.holder.pid);
    const own = { ...run, record: worktreeRecords.read(clone, branch) ?? run.record, warnings: [] };
    try {
      return await restoreWorktree({ run: own, gitDir: requireReady(own).gitDir }, options);
    } finally {
      run.record = own.record;
      clearScratch(own);
    }
  });
}

async function explainNoWorktree(context: Context, name: string, repo: string | undefined): Promise<CoppiceError> {
  const latest = (await listCheckpointsByName(context, name, repo)).at(-1);
  if (!latest) return notAWorktree(context, name, repo);
  return new CoppiceError('NOT_A_WORKTREE', `${printable(name)} has checkpoints, but no worktree to restore.`, {
    hint: `\`coppice run --fork ${printable(shellWord(latest.id))}\` starts a new run from the latest.`,
    branch: name,
  });
}

function refuseOtherProcesses({ clone, branch }: Run): void {
  const isOther = ({ pid, host }: Holder): boolean => pid !== process.pid || host !== thisMachine().host;
  const holder = readLease(leaseSlot(clone, branch))?.processes.find(isOther);
  if (!holder) return;
  const message = `${printable(branch)} is also held by ${describeHolder(holder)}.`;
  throw new CoppiceError('WORKTREE_HELD', message, {
    hint: 'Restore it once that process has let go.',
    branch,
    holder,
  });
}

function refuseLiveRun(
  { record: { branch } }: Found,
  { holder, claim, processes }: LeaseStatus,
  runId: string | undefined,
): void {
  const name = printable(shellWord(branch));
  const refuse = (why: string, hint: string): CoppiceError =>
    new CoppiceError('WORKTREE_HELD', `${printable(branch)} is held by ${describeHolder(holder)}${why}.`, {
      hint,
      branch,
      holder,
    });
  const meanwhile = `\`coppice run --fork ${name}:NUMBER\` starts another run from a checkpoint.`;
  if (processes.length > 0 || !sharesPids(claim.machine))
    throw refuse('', `Restore it once that run has ended. Meanwhile, ${meanwhile}`);
  if (claim.owner && !claim.beats && runId === undefined)
    throw refuse('', `If that run is yours, give --run-id ${holder.runId}. Otherwise ${meanwhile}`);
  const callers = new Set(listAncestry(listProcesses(), process.pid).map(({ pid }) => pid));
  const commands = claim.commands.filter(isRunning).map(({ pid }) => pid);
  const [pid] = [...commands, ...findMarkedProcesses(markOf(claim.runId))].filter((one) => !callers.has(one));
  if (pid !== undefined) throw refuse(`, and its process ${pid} is running`, `End that first. Meanwhile, ${meanwhile}`);
}
