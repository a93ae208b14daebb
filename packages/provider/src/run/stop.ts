import { attempt } from '@coppice/core';
import type { EndedProcess } from '@coppice/processes';
import { describeBlockedCalls, releasePorts, untagPane } from '@coppice/runtime';
import { emptyReport, equipmentRecords, type LongCallOptions, type Run, type RunReport } from '@coppice/store';
import type { Equipment } from './equip.ts';
import { readEquipment } from './equipment.ts';
import { mergeSurvivors, removeUnusedKeptFolders } from './kept-folders.ts';
import { endCommands, endRunProcesses, forgetEndingFromInside, noteEndingFromInside } from './processes.ts';
import { readReport } from './report.ts';
import { hasTeardown, runTeardown } from './scripts.ts';
import { touchTaskFolder } from './tasks.ts';

/**
 * Comes first in every way of ending a run. `own` is missing when it is ended from another process.
 * `teardown` is given when the worktree is about to be removed.
 */
export async function stopRun(
  run: Run,
  own: Pick<Equipment, 'given' | 'host'> | undefined,
  teardown?: LongCallOptions,
): Promise<RunReport> {
  const given = own?.given ?? readEquipment(run);
  const processes = own?.host.processes;
  if (!given) {
    const { ended } = await endRunProcesses(run, { runId: run.record.runId, keepProcesses: [] }, undefined);
    return { ...emptyReport(), endedProcesses: ended };
  }
  if (own) forgetEndingFromInside(given);
  else noteEndingFromInside(run, given);

  let { tornDown } = given;
  let commands: EndedProcess[] = [];
  if (teardown && hasTeardown(run, given)) {
    commands = await endCommands(run, given, processes);
    tornDown = await runTeardown(run, given, teardown);
  }
  const { ended, survivors: latest } = await endRunProcesses(run, given, processes);
  const survivors = mergeSurvivors(given, latest);
  releasePorts(given.machine, given.ports, given.runId);
  if (given.pane) await untagPane(given.pane, given.runId);
  touchTaskFolder(given.taskDir);
  // A full disk must not stop the ending here. At worst a step is done twice.
  if (run.lease.isHeld())
    attempt(() => equipmentRecords.write(run.clone, { ...given, stopped: true, tornDown, survivors }));
  removeUnusedKeptFolders(run.clone.context);

  const report = readReport(given, [...commands, ...ended]);
  if (!given.stopped) run.warnings.push(...describeBlockedCalls(report.blockedCalls));
  return report;
}
