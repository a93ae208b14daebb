import { readFileSync } from 'node:fs';
import { listFolder } from '@coppice/core';
import { askSystem, attempt } from './processes.ts';

/** The other processes that were started with `mark`, a `NAME=value` pair, in their environment. */
export function findMarkedProcesses(mark: string): number[] {
  const pids = process.platform === 'linux' ? searchProc(mark) : searchPs(mark);
  return pids.filter((pid) => pid !== process.pid);
}

function searchProc(mark: string): number[] {
  return listFolder('/proc')
    .filter((name) => /^\d+$/.test(name))
    .filter((pid) => `\0${attempt(() => readFileSync(`/proc/${pid}/environ`, 'utf8'))}`.includes(`\0${mark}\0`))
    .map(Number);
}

function searchPs(mark: string): number[] {
  return askSystem('/bin/ps', ['-axwwE', '-o', 'pid=', '-o', 'command='])
    .split('\n')
    .filter((line) => `${line} `.includes(` ${mark} `))
    .map((line) => Number.parseInt(line, 10));
}
