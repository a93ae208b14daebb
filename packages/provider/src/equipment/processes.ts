import { writeFileSync } from 'node:fs';
import { attemptOrLog, isPresent, realPath } from '@coppice/core';
import { readLease } from '@coppice/lease';
import {
  type EndedProcess,
  endProcesses,
  findMarkedProcesses,
  isRunning,
  type Membership,
  type ProcessReport,
  type RunProcesses,
  sharesPids,
} from '@coppice/processes';
import { type CommandRunner, createRunner, markOf } from '@coppice/runtime';
import { type Clone, type EquipmentRecord, type Found, leaseSlot, type Run } from '@coppice/store';
import { confineRun } from './sandbox.ts';
import { withTimedCheckpoints } from './timed-checkpoints.ts';

/** The one place that makes a run's runner. It needs only the run's record, so any process can run the teardown. */
export function openRunner(run: Found & Pick<Run, 'warnings'> & Partial<Run>, given: EquipmentRecord): CommandRunner {
  const mayOutliveLease = (): boolean => wasEndedFromInside(run.clone, given);
  const runner = createRunner({
    mark: markOf(given.runId),
    lease: run.lease,
    mayOutliveLease,
    confinement: confineRun(run, given),
  });
  return withTimedCheckpoints(run, runner);
}

/** Ends the commands that are still running, and leaves the servers that earlier ones started. */
export async function endCommands(run: Run, given: EquipmentRecord, own?: RunProcesses): Promise<EndedProcess[]> {
  const { commands, since } = own?.describe() ?? describeFromLease(run, given.runId);
  return commands.length > 0 ? (await endProcesses({ commands, since, keep: given.keepProcesses })).ended : [];
}

/** `own` is what this process started for the run, if it is the one that created it. */
export async function endRunProcesses(
  run: Run,
  { runId, keepProcesses }: Pick<EquipmentRecord, 'runId' | 'keepProcesses'>,
  own: RunProcesses | undefined,
): Promise<ProcessReport> {
  // Windows has no table to search here, and no groups.
  if (process.platform === 'win32') {
    await own?.endAll();
    return { ended: [], stuck: [], survivors: [] };
  }
  const known = own?.describe() ?? describeFromLease(run, runId);
  const { path, usedAt, state } = run.record;
  // What was started in a worktree after its run had been released is not the run's.
  const hidesMarks = process.platform === 'darwin' && state === 'active';
  const place = hidesMarks ? { folder: realPath(path), startedAt: Date.parse(usedAt) } : undefined;
  const report = await endProcesses({ ...known, mark: markOf(runId), place, keep: keepProcesses });
  const { stuck } = report;
  if (stuck.length > 0) run.warnings.push(`These processes of run ${runId} could not be ended: ${stuck.join(', ')}.`);
  return report;
}

/** A holder that loses its lease ends its commands. This note tells it not to, since one of them is ending the run. */
export function noteEndingFromInside({ clone, lease }: Run, given: EquipmentRecord): void {
  const claim = lease.previous?.claim;
  const isWatched = claim?.beats && claim.runId === given.runId && claim.commands.some(isRunning);
  if (!isWatched || process.env.COPPICE_RUN_ID !== given.runId) return;
  attemptOrLog(clone.context.logger, 'could not note that a run ended itself', () =>
    writeFileSync(endedFromInsideFile(given), ''),
  );
}

/** The lease is read first: whoever took it writes the note before giving it up. */
function wasEndedFromInside(clone: Clone, given: EquipmentRecord): boolean {
  const slot = leaseSlot(clone, given.branch);
  const pid = attemptOrLog(clone.context.logger, 'could not read a lease', () => readLease(slot)?.holder.pid);
  return (
    (!!pid && findMarkedProcesses(markOf(given.runId), [pid]).includes(pid)) || isPresent(endedFromInsideFile(given))
  );
}

/** A group counts only while its leader is seen to be the run's command, since its number may have been reused. */
function describeFromLease({ lease }: Run, runId: string): Omit<Membership, 'keep'> {
  const claim = lease.previous?.claim;
  const commands = claim?.runId === runId && sharesPids(claim.machine) ? claim.commands.filter(isRunning) : [];
  const pids = commands.map(({ pid }) => pid);
  return { commands: pids, groups: pids };
}

export function endedFromInsideFile({ tmpDir, runId }: EquipmentRecord): string {
  return `${tmpDir}.${runId}-ended-itself`;
}
