export { checkSandbox, requireSandboxPrograms } from './availability.ts';
export { enterSandbox, isWaitingShell } from './enter.ts';
export { coverGuardedPrograms } from './guarded-programs.ts';
export { type Entry, isInSandbox, joinSandbox, type SandboxPlan, stopSandbox } from './keeper.ts';
export { type FilePlan, listProgramPaths, type Mount } from './mounts.ts';
export type { NetworkPlan } from './network.ts';
