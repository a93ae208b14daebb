import { hostname } from 'node:os';
import { hasCode } from '@coppice/core';
import { askSystem, readProc, readProcLink, readStatFields } from './system.ts';

/** A PID alone is reused; with its start time it names one process. `started` is null where the system does not tell. */
export interface ProcessId {
  pid: number;
  started: string | null;
}

/** PIDs mean the same to two processes only if they share `boot` and `pidSpace`. */
export interface Machine {
  host: string;
  boot: string;
  pidSpace: string;
}

let machine: Machine | undefined;
let self: ProcessId | undefined;

export function thisMachine(): Machine {
  machine ??= { host: hostname(), boot: readBootId().trim() || hostname(), pidSpace: readProcLink('self/ns/pid') };
  return machine;
}

/** Whether the PIDs that were recorded on `other` can be looked up from here. */
export function sharesPids(other: Machine): boolean {
  return other.boot === thisMachine().boot && other.pidSpace === thisMachine().pidSpace;
}

export function isEarlierBoot(other: Machine): boolean {
  return other.host === thisMachine().host && other.boot !== thisMachine().boot;
}

export function thisProcess(): ProcessId {
  self ??= identifyProcess(process.pid) ?? { pid: process.pid, started: null };
  return self;
}

/** Undefined if there is no such process, or only its zombie. */
export function identifyProcess(pid: number): ProcessId | undefined {
  if (!processExists(pid)) return undefined;
  const status = readStatus(pid);
  if (!status) return processExists(pid) ? { pid, started: null } : undefined;
  return /^[ZX]/.test(status.state) ? undefined : { pid, started: status.started };
}

/** When the start time cannot be compared, the process counts as running: a wrong "dead" would put two runs together. */
export function isRunning({ pid, started }: ProcessId): boolean {
  const now = identifyProcess(pid);
  return now !== undefined && (now.started === null || started === null || now.started === started);
}

function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

function readStatus(pid: number): { state: string; started: string } | undefined {
  if (process.platform === 'linux') {
    const fields = readStatFields(pid);
    return fields[0] && fields[19] ? { state: fields[0], started: fields[19] } : undefined;
  }
  const [state, ...started] = askSystem('/bin/ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)])
    .trim()
    .split(/\s+/);
  return state ? { state, started: started.join(' ') } : undefined;
}

function readBootId(): string {
  if (process.platform === 'darwin') return askSystem('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid']);
  return readProc('sys/kernel/random/boot_id');
}
