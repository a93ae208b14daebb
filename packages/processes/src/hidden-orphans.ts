// macOS does not show the environment of its own programs, such as /bin/bash, so a run's mark cannot be seen on them.
// One that has left its parent and its group is recognised by its folder and its start time instead.
import { isInside } from '@coppice/core';
import { type ProcessTable, readVariableNames } from './process-table.ts';
import { askSystem, readProcLink } from './system.ts';

/** Where and since when a run has been at work. */
export interface RunPlace {
  /** The real path of its worktree. */
  folder: string;
  /** In milliseconds. */
  startedAt: number;
}

/** The orphans with no terminal and no environment to be seen that were started during the run, in its worktree. */
export function findHiddenOrphans(table: ProcessTable, { folder, startedAt }: RunPlace): number[] {
  const listing = askSystem('/bin/ps', ['-ax', '-o', 'pid=', '-o', 'tty=', '-o', 'etime=']);
  const runSeconds = (Date.now() - startedAt) / 1000;
  const suspects = Array.from(listing.matchAll(/^ *(\d+) +\?+ +([\d:-]+)$/gm))
    .filter(([, , age = '']) => toSeconds(age) <= Math.ceil(runSeconds))
    .map(([, pid]) => Number(pid))
    .filter((pid) => table.get(pid)?.parent === 1);
  return [...readWorkingFolders(suspects)]
    .filter(([pid, cwd]) => isInside(folder, cwd) && readVariableNames(pid).length === 0)
    .map(([pid]) => pid);
}

/** Reads the output of `lsof -Fpn`: a line `p` and a PID, and later a line `n` and a path. */
export function parseWorkingFolders(listing: string): Map<number, string> {
  const found = listing.matchAll(/^p(\d+)\n(?:[^pn].*\n)*n(.*)$/gm);
  return new Map(Array.from(found, ([, pid, path = '']) => [Number(pid), path]));
}

function readWorkingFolders(pids: readonly number[]): Map<number, string> {
  if (process.platform === 'linux' || pids.length === 0) {
    return new Map(pids.map((pid) => [pid, readProcLink(`${pid}/cwd`) || '/']));
  }
  return parseWorkingFolders(askSystem('/usr/sbin/lsof', ['-a', '-d', 'cwd', '-Fpn', '-p', pids.join(',')]));
}

/** From ps's `[[days-]hours:]minutes:seconds`. */
function toSeconds(age: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = age.split(/[:-]/).map(Number).reverse();
  return ((days * 24 + hours) * 60 + minutes) * 60 + seconds;
}
