// Gives this process a handle on a run that another call has started.
//   1. Check that the run is the worktree's latest, is ready, and has not been ended.
//   2. Join its lease. Whoever has it keeps it, so no process loses its handle or its commands. Only holders that have
//      all died are replaced. The run keeps its id, so its ports and its sandbox stay its own.
//   3. Check again, since the run may have been ended between the two.
//   4. Take up what may have lapsed while nobody held the run: its ttl, a restore, its ports and its sandbox.

import { finishRestore } from '@coppice/capture';
import { invalidArgument, withRollback } from '@coppice/core';
import { type HandOver, readLease } from '@coppice/lease';
import { findMarkedProcesses } from '@coppice/processes';
import { describeCommand, markOf } from '@coppice/runtime';
import {
  type AttachOptions,
  type Clone,
  type Context,
  clearGitLocks,
  clearScratch,
  holdBranch,
  type LongCallOptions,
  leaseSlot,
  locateWorktree,
  type Run,
} from '@coppice/store';
import type { Started } from '../create/create.ts';
import { readHandleFacts } from '../equipment/handle-facts.ts';
import { joinRun } from '../equipment/join.ts';
import { waitForGitsOf } from '../recovery/recover.ts';
import { findRun, isOpen, requireOpenRun } from './open-run.ts';
import { withRecordLock } from './record-lock.ts';
import { retakePorts, startTtlAgain } from './renew.ts';

/** What a handle is made of. */
export interface Opened extends Pick<Started, 'run' | 'equipment' | 'facts'> {
  /** Set if another call started the run. */
  joinedBy?: 'attach' | 'key';
}

interface Joining extends LongCallOptions {
  runId: string;
  command?: string | undefined;
  handOver?: HandOver | undefined;
}

export async function attachByName(context: Context, name: string, options: AttachOptions): Promise<Opened> {
  const { repo, runId, signal, onProgress } = options;
  if (typeof runId !== 'string' || runId === '') {
    throw invalidArgument(
      'attach() needs the id of the run.',
      'Pass the runId that create() returned. list() shows it too.',
    );
  }
  const { clone, record } = await findRun(context, name, { repo, runId });
  return { ...(await attachRun(clone, record.branch, { runId, signal, onProgress })), joinedBy: 'attach' };
}

export async function attachRun(clone: Clone, branch: string, joining: Joining): Promise<Opened> {
  const { runId, command = describeCommand(), handOver, signal, onProgress } = joining;
  requireOpenRun(clone, branch, runId);
  const hold = await holdBranch(clone, branch, { runId, command, joins: true }, { signal, onProgress });
  return withRollback(clone.context.logger, async (onFailure) => {
    const { lease } = hold;
    // A slot that was free is left free.
    onFailure(() => (lease.previous || isOpen(clone, branch, runId) ? lease.letGo() : lease.release()));
    const run: Run = { ...hold, record: requireOpenRun(clone, branch, runId) };
    const status = readLease(leaseSlot(clone, branch));
    const { expiresAt } = status?.claim ?? {};
    if (status && expiresAt && Date.parse(expiresAt) <= Date.now()) startTtlAgain(run, status);
    if (run.record.restoring) await finishCutOffRestore(run, signal);
    if (lease.previous) clearLocksOfDeadGits(run);

    const equipment = await joinRun(run, runId);
    const { confinement } = equipment.runner;
    onFailure(() => confinement?.close());
    run.warnings.push(...retakePorts(run));
    const owner = handOver ? handOver : status?.claim.beats === false ? status.claim : undefined;
    await confinement?.open(owner && { ownerPid: owner.owner?.pid });
    if (handOver) lease.handOver(handOver);
    lease.assertHeld();
    const facts = readHandleFacts(run, equipment.given);
    return { run, equipment, facts: { ...facts, warnings: [...new Set([...facts.warnings, ...run.warnings])] } };
  });
}

/** Otherwise the run's ending would finish it, and so take back all that was done since. One under way is waited for. */
function finishCutOffRestore(run: Run, signal: AbortSignal | undefined): Promise<void> {
  return withRecordLock(run, { purpose: 'finishing a restore', signal }, async (lock) => {
    if (lock.previous?.holder.pid) await waitForGitsOf(lock.previous.holder.pid);
    run.record = requireOpenRun(run.clone, run.branch, run.runId);
    const { gitDir } = locateWorktree(run.clone, run.record);
    if (!gitDir || !run.record.restoring) return;
    clearLocksOfDeadGits(run);
    await finishRestore({ run, gitDir }).finally(() => clearScratch(run));
  });
}

/** As a crash of the machine leaves them. A lock may be in use for as long as any process of the run lives. */
function clearLocksOfDeadGits({ clone, record, runId }: Run): void {
  const { gitDir } = locateWorktree(clone, record);
  if (gitDir && findMarkedProcesses(markOf(runId)).length === 0) clearGitLocks(gitDir);
}
