// Linux describes processes in /proc. Other systems have programs to ask, such as ps and lsof.
import { spawnSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import { ignoreCodes, listFolder } from '@coppice/core';

/** The process has ended, belongs to another user, or has a path that cannot be told. */
const UNREADABLE = ['ENOENT', 'ENOTDIR', 'ESRCH', 'EINVAL', 'EACCES', 'EPERM', 'EIO', 'ENAMETOOLONG'] as const;

/** Empty if it cannot be read, as are the next two. */
export function readProc(path: string): string {
  return ignoreCodes(UNREADABLE, () => readFileSync(`/proc/${path}`, 'utf8')) ?? '';
}

export function readProcLink(path: string): string {
  return ignoreCodes(UNREADABLE, () => readlinkSync(`/proc/${path}`)) ?? '';
}

export function listProc(path: string): string[] {
  return ignoreCodes(UNREADABLE, () => listFolder(`/proc/${path}`)) ?? [];
}

/** The fields of /proc/PID/stat after the program's name, which may itself hold spaces and parentheses. */
export function readStatFields(pid: number): string[] {
  const stat = readProc(`${pid}/stat`);
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

export function listPids(): number[] {
  return listFolder('/proc').map(Number).filter(Number.isInteger);
}

/** Empty where the program is missing. The fixed locale and zone make every caller see the same start time. */
export function askSystem(file: string, args: string[]): string {
  const env = { LC_ALL: 'C', TZ: 'UTC' };
  return spawnSync(file, args, { encoding: 'utf8', env, maxBuffer: 1 << 28 }).stdout ?? '';
}

/** A negative `target` is a process group. Returns false if it is gone, or is another user's. */
export function sendSignal(target: number, signal: NodeJS.Signals | 0): boolean {
  // Windows has only a few signals.
  return ignoreCodes(['ESRCH', 'EPERM', 'EINVAL', 'ENOSYS'], () => process.kill(target, signal)) === true;
}
