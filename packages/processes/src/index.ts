export { describeEndedProcesses, type EndedProcess, endProcesses, type ProcessReport } from './end-processes.ts';
export {
  identifyProcess,
  isEarlierBoot,
  isRunning,
  type ProcessId,
  sharesPids,
  thisMachine,
  thisProcess,
} from './identity.ts';
export { hasHangupIgnored, STARTED_IGNORING_HANGUP } from './ignored-hangup.ts';
export { isInUse } from './in-use.ts';
export { findMarkedProcesses, listAncestry, listProcesses, readArguments } from './process-table.ts';
export type { Membership } from './run-members.ts';
export { RunProcesses } from './run-processes.ts';
export { askSystem, readProc, readProcLink, readStatFields, sendSignal } from './system.ts';
