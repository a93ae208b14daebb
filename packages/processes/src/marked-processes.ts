import { askSystem } from './identity.ts';
import { listPids, readProc } from './process-table.ts';

/** The other processes that were started with `mark`, a `NAME=value` pair, in their environment. */
export function findMarkedProcesses(mark: string, among?: readonly number[]): number[] {
  const pids = process.platform === 'linux' ? searchProc(mark, among ?? listPids()) : searchPs(mark);
  return pids.filter((pid) => pid !== process.pid);
}

function searchProc(mark: string, pids: readonly number[]): number[] {
  return pids.filter((pid) => `\0${readProc(`${pid}/environ`)}`.includes(`\0${mark}\0`));
}

function searchPs(mark: string): number[] {
  return askSystem('/bin/ps', ['-axwwE', '-o', 'pid=', '-o', 'command='])
    .split('\n')
    .filter((line) => `${line} `.includes(` ${mark} `))
    .map((line) => Number.parseInt(line, 10));
}
