import type { RunReport } from '../types/runtime.ts';

/** For a result that is made apart from the stopping of a run. The ending that stops one puts its report on top. */
export function emptyReport(): RunReport {
  return { blockedCalls: [], overlappingRuns: [], endedProcesses: [] };
}
