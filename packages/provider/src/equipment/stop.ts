import { forgetMonitoredIndex } from '@coppice/capture';
import { attemptOrLog, messageOf, removeFile } from '@coppice/core';
import { isMonitorDaemon } from '@coppice/git';
import type { EndedProcess } from '@coppice/processes';
import { describeBlockedCalls, readBlockedCalls, releasePorts, untagPane } from '@coppice/runtime';
import { isWaitingShell } from '@coppice/sandbox';
import {
  emptyReport,
  equipmentRecords,
  type LongCallOptions,
  locateWorktree,
  type Run,
  type RunReport,
} from '@coppice/store';
import { type RunControl, readEquipment, runFolder } from './equipment.ts';
import { deleteOrKeepFolders, mergeSurvivors, removeUnusedKeptFolders } from './kept-folders.ts';
import { readOverlaps } from './overlaps.ts';
import { endCommands, endedFromInsideFile, endRunProcesses, noteEndingFromInside, openRunner } from './processes.ts';
import { endSandbox } from './sandbox.ts';
import { touchTaskFolder } from './tasks.ts';
import { hasTeardown, runTeardown } from './teardown.ts';

/**
 * Comes first in every way of ending a run. `own` is missing when it is ended from another process.
 * `teardown` is given when the worktree is about to be removed.
 */
export async function stopRun(run: Run, own: RunControl | undefined, teardown?: LongCallOptions): Promise<RunReport> {
  const given = own?.given ?? readEquipment(run);
  const processes = own?.runner.processes;
  if (!given) {
    const confined = await endSandbox(run, undefined);
    const { ended } = await endRunProcesses(run, { runId: run.record.runId, keepProcesses: [] }, undefined);
    return { ...emptyReport(), endedProcesses: [...confined, ...ended].filter(isWorthReporting) };
  }
  if (own) removeFile(endedFromInsideFile(given));
  else noteEndingFromInside(run, given);

  let { tornDown } = given;
  let commands: EndedProcess[] = [];
  const runner = own?.runner ?? openRunner(run, given);
  if (teardown && hasTeardown(run, given)) {
    commands = await endCommands(run, given, processes);
    tornDown = await runTeardown(run, { given, runner }, teardown);
  }
  const confined = await endSandbox(run, given).finally(() => runner.confinement?.close());
  const { ended, survivors: latest } = await endRunProcesses(run, given, processes);
  const survivors = mergeSurvivors(given, latest);
  // None of these steps may stop the ending, as on a full disk. At worst one is done twice.
  const { context } = run.clone;
  const tryTo = <T>(what: string, step: () => T): T | undefined =>
    attemptOrLog(context.logger, `could not ${what}`, step);
  tryTo("release a run's ports", () => releasePorts(given.machine, given.ports, given.runId));
  if (ended.some(({ command }) => isMonitorDaemon(command))) tryTo('forget the file monitor', () => forgetDaemon(run));
  if (given.pane) await untagPane(given.pane, given.runId);
  touchTaskFolder(run.clone, given.taskDir);
  const stopped = { ...given, stopped: true, tornDown, survivors };
  if (run.lease.isHeld()) tryTo('record that a run has stopped', () => equipmentRecords.write(run.clone, stopped));
  removeUnusedKeptFolders(context);

  const report = {
    ...emptyReport(),
    blockedCalls: tryTo('read the blocked calls', () => readBlockedCalls(runFolder(given))) ?? [],
    overlappingRuns: tryTo('read the overlapping runs', () => readOverlaps(given)) ?? [],
    endedProcesses: [...commands, ...confined, ...ended].filter(isWorthReporting),
  };
  if (!given.stopped) run.warnings.push(...describeBlockedCalls(report.blockedCalls));
  return report;
}

function isWorthReporting(ended: EndedProcess): boolean {
  return !isWaitingShell(ended) && !isMonitorDaemon(ended.command);
}

/** So that the ending does not start another for one look. */
function forgetDaemon({ clone, record }: Run): void {
  const { gitDir } = locateWorktree(clone, record);
  if (gitDir) forgetMonitoredIndex(gitDir);
}

/** Removes the state folder and TMPDIR of a worktree that is being removed. The task folder stays. */
export async function removeEquipment(run: Run): Promise<void> {
  if (readEquipment(run)?.stopped === false) await stopRun(run, undefined);
  const given = readEquipment(run);
  run.lease.assertHeld();
  try {
    if (given) deleteOrKeepFolders(run.clone.context, given);
  } catch (error) {
    run.warnings.push(`The run's state folder or TMPDIR could not be deleted: ${messageOf(error)}`);
  }
  equipmentRecords.remove(run.clone, run.branch);
}
