export { type CommandHost, describeCommand, execute } from './exec.ts';
export type { ExecOptions, ExecResult } from './exec-types.ts';
export { RunProcesses } from './processes.ts';
