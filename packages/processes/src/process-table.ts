import { basename } from 'node:path';
import { askSystem, listPids, readProc } from './system.ts';

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** The program's name. Linux cuts it to 15 bytes. */
  name: string;
}

export type ProcessTable = ReadonlyMap<number, ProcessEntry>;

/** The last PID that Linux had given out at some moment, and how many processes it had started by then. */
export interface PidCounter {
  lastPid: number;
  forks: number;
}

/** Too few new processes for the PIDs to have wrapped around. */
const FEW_FORKS = 4096;

/** Undefined outside Linux. */
export function readPidCounter(): PidCounter | undefined {
  if (process.platform !== 'linux') return undefined;
  const lastPid = Number(readProc('sys/kernel/ns_last_pid'));
  const forks = Number(/^processes (\d+)$/m.exec(readProc('stat'))?.[1]);
  return lastPid > 0 && forks > 0 ? { lastPid, forks } : undefined;
}

/** Without zombies. Processes that are older than `since` may be left out, which saves reading each of them. */
export function listProcesses(since?: PidCounter): ProcessTable {
  const entries = process.platform === 'linux' ? listPidsSince(since).flatMap(readEntry) : askPs();
  return new Map(entries.map((entry) => [entry.pid, entry]));
}

/** A process and its ancestors. */
export function listAncestry(table: ProcessTable, pid: number): ProcessEntry[] {
  const found: ProcessEntry[] = [];
  for (let entry = table.get(pid); entry && !found.includes(entry); entry = table.get(entry.parent)) found.push(entry);
  return found;
}

/** The program and its arguments. Outside Linux they are split at every space. */
export function readArguments(pid: number): string[] {
  return readWords(pid, 'cmdline', '-ww');
}

/** The variables that it was started with. Outside Linux, an argument that looks like a variable counts too. */
export function readVariableNames(pid: number): string[] {
  return readWords(pid, 'environ', '-wwE').flatMap((word) => /^\w+(?==)/.exec(word) ?? []);
}

/** The other processes that were started with `mark`, a `NAME=value` pair, in their environment. */
export function findMarkedProcesses(mark: string, among?: readonly number[]): number[] {
  const pids =
    process.platform === 'linux'
      ? (among ?? listPids()).filter((pid) => `\0${readProc(`${pid}/environ`)}`.includes(`\0${mark}\0`))
      : askSystem('/bin/ps', ['-axwwE', '-o', 'pid=', '-o', 'command='])
          .split('\n')
          .filter((line) => `${line} `.includes(` ${mark} `))
          .map((line) => Number.parseInt(line, 10));
  return pids.filter((pid) => pid !== process.pid);
}

function readWords(pid: number, procFile: string, psFlags: string): string[] {
  if (process.platform === 'linux') return readProc(`${pid}/${procFile}`).split('\0');
  return askSystem('/bin/ps', [psFlags, '-o', 'command=', '-p', String(pid)]).split(/\s+/);
}

function listPidsSince(since: PidCounter | undefined): number[] {
  const pids = listPids();
  const now = since && readPidCounter();
  const inOrder = since && now && now.forks - since.forks < FEW_FORKS && now.lastPid >= since.lastPid;
  return inOrder ? pids.filter((pid) => pid > since.lastPid) : pids;
}

function readEntry(pid: number): ProcessEntry[] {
  const [, name, parent, group] = /^\d+ \((.*)\) [^ZX] (\d+) (\d+) /s.exec(readProc(`${pid}/stat`)) ?? [];
  return name === undefined ? [] : [{ pid, parent: Number(parent), group: Number(group), name }];
}

function askPs(): ProcessEntry[] {
  const columns = ['pid', 'ppid', 'pgid', 'stat', 'comm'].flatMap((column) => ['-o', `${column}=`]);
  const lines = askSystem('/bin/ps', ['-axww', ...columns]).matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm);
  return Array.from(lines, ([, pid, parent, group, path = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    name: basename(path),
  }));
}
