export { cannotStart, describeCommand } from './command-errors.ts';
export type { Confinement, Lasting, Launch } from './confinement.ts';
export { buildEnvironment, markOf, putFirstOnPath, type RunEnvironment, withoutOuterRun } from './environment.ts';
export { type ExecOptions, type ExecResult, readExecOptions } from './exec-options.ts';
export { hasTerminal, passSignals } from './foreground.ts';
export {
  type BlockedCall,
  blockedFolder,
  describeBlockedCalls,
  type Guard,
  guardsFolder,
  installGuards,
  isExecutable,
  listGuards,
  readBlockedCalls,
  STAND_IN_VARIABLE,
} from './guards.ts';
export { ignoresHangup } from './hangup.ts';
export { machineFolder } from './machine-folder.ts';
export { openPipe, type Pipe } from './pipe.ts';
export { keepPorts, releasePorts, reservePorts } from './ports.ts';
export { makePrivateHome, privateHomeVariables, removeSharedLinks, resolveSharedPaths } from './private-home.ts';
export { type Command, type CommandRunner, createRunner } from './runner.ts';
export { runScript } from './script.ts';
export { type HeldLock, lockVariables, sharedLocksFolder, underSharedLock } from './shared-lock.ts';
export { redirectVariables } from './source-variables.ts';
export { findPane, tagPane, untagPane } from './tmux.ts';
