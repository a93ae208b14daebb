import { listNames } from '@coppice/core';
import { describeEndedProcesses } from '@coppice/processes';
import type { RunReport } from '@coppice/provider';
import { note } from '../terminal/print.ts';

/** Blocked calls are among the warnings already. */
export function printRunReport({ endedProcesses, overlappingRuns = [] }: Partial<RunReport>): void {
  for (const sentence of describeEndedProcesses(endedProcesses)) note(sentence);
  // The first thing to suspect when a run fails that passes alone.
  const others = overlappingRuns.map(({ runId, branch }) => `${runId} on ${branch}`);
  if (others.length > 0) note(`other runs were live during this one: ${listNames(others)}`);
}
