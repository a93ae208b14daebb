import { attempt } from '@coppice/lease/processes';
import { readBlockedCalls } from '@coppice/runtime/guards';
import type { EndedProcess, RunReport } from '../types/runtime.ts';
import { readOverlaps } from './overlaps.ts';
import { type EquipmentRecord, runFolder } from './record.ts';

export function readReport(given: EquipmentRecord, endedProcesses: EndedProcess[]): RunReport {
  return {
    blockedCalls: attempt(() => readBlockedCalls(runFolder(given))) ?? [],
    overlappingRuns: attempt(() => readOverlaps(given)) ?? [],
    endedProcesses,
  };
}

/** For a result that is made apart from the stopping of a run. The ending that stops one puts its report on top. */
export function emptyReport(): RunReport {
  return { blockedCalls: [], overlappingRuns: [], endedProcesses: [] };
}
