import { attempt } from '@coppice/core';
import type { EndedProcess } from '@coppice/processes';
import { readBlockedCalls } from '@coppice/runtime';
import type { EquipmentRecord, RunReport } from '@coppice/store';
import { runFolder } from './equipment.ts';
import { readOverlaps } from './overlaps.ts';

export function readReport(given: EquipmentRecord, endedProcesses: EndedProcess[]): RunReport {
  return {
    blockedCalls: attempt(() => readBlockedCalls(runFolder(given))) ?? [],
    overlappingRuns: attempt(() => readOverlaps(given)) ?? [],
    endedProcesses,
  };
}
