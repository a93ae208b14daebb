import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { attempt, listFolder } from '@coppice/core';
import { askSystem } from './identity.ts';

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** The program's name. Linux cuts it to 15 bytes. */
  name: string;
}

export type ProcessTable = ReadonlyMap<number, ProcessEntry>;

/** A moment in Linux's handing out of PIDs. */
export interface PidClock {
  lastPid: number;
  forks: number;
}

/** Far too few to use up the PIDs and come round again. */
const FEW_FORKS = 4096;

/** Undefined where the system does not tell. */
export function readPidClock(): PidClock | undefined {
  if (process.platform !== 'linux') return undefined;
  const lastPid = Number(readProc('sys/kernel/ns_last_pid'));
  const forks = Number(/^processes (\d+)$/m.exec(readProc('stat'))?.[1]);
  return lastPid > 0 && forks > 0 ? { lastPid, forks } : undefined;
}

/** Without zombies. Processes that are older than `since` may be left out, which saves reading each of them. */
export function listProcesses(since?: PidClock): ProcessTable {
  const entries = process.platform === 'linux' ? listPidsSince(since).flatMap(readEntry) : askPs();
  return new Map(entries.map((entry) => [entry.pid, entry]));
}

/** A process and its ancestors. */
export function listLine(table: ProcessTable, pid: number): ProcessEntry[] {
  const line: ProcessEntry[] = [];
  for (let entry = table.get(pid); entry && !line.includes(entry); entry = table.get(entry.parent)) line.push(entry);
  return line;
}

/** The program and its arguments. Outside Linux they are split at every space. */
export function readArguments(pid: number): string[] {
  if (process.platform === 'linux') return readProc(`${pid}/cmdline`).split('\0');
  return askSystem('/bin/ps', ['-ww', '-o', 'command=', '-p', String(pid)]).split(/\s+/);
}

/** Those that it was started with. Outside Linux, an argument that looks like a variable counts too. */
export function readVariableNames(pid: number): string[] {
  const words =
    process.platform === 'linux'
      ? readProc(`${pid}/environ`).split('\0')
      : askSystem('/bin/ps', ['-wwE', '-o', 'command=', '-p', String(pid)]).split(/\s+/);
  return words.flatMap((word) => /^\w+(?==)/.exec(word) ?? []);
}

export function listPids(): number[] {
  return listFolder('/proc').map(Number).filter(Number.isInteger);
}

/** Empty if it is gone or another user's. */
export function readProc(path: string): string {
  return attempt(() => readFileSync(`/proc/${path}`, 'utf8')) ?? '';
}

function listPidsSince(since: PidClock | undefined): number[] {
  const pids = listPids();
  const now = since && readPidClock();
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
