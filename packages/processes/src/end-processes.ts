import { setTimeout as sleep } from 'node:timers/promises';
import { count, listNames } from '@coppice/core';
import { identifyProcess, isRunning, type ProcessId } from './identity.ts';
import { readArguments } from './process-table.ts';
import { findRunMembers, type Membership } from './run-members.ts';
import { sendSignal } from './system.ts';

/** How long a process has between being asked to end and being killed. */
export const GRACE_MS = 5000;
/** A process that outlasts SIGKILL for this long is stuck in the kernel. */
const KILL_MS = 5000;

export interface ProcessReport {
  ended: EndedProcess[];
  /** The PIDs of those that would not end. */
  stuck: number[];
  /** Every process of the run that is still running, whether it was spared or is stuck. */
  survivors: ProcessId[];
}

/** Ends a run's processes, and any that they start meanwhile. */
export async function endProcesses(membership: Membership): Promise<ProcessReport> {
  const start = performance.now();
  const refused = new Set<number>();
  const commands = new Map<number, string>();
  let spared: number[] = [];
  const find = (): ProcessId[] => {
    const members = findRunMembers(membership);
    spared = members.spared.map(({ pid }) => pid);
    for (const { pid, name } of members.toEnd) {
      if (!commands.has(pid)) commands.set(pid, readArguments(pid).join(' ').trim() || name);
    }
    return members.toEnd.flatMap(({ pid }) => (refused.has(pid) ? [] : (identifyProcess(pid) ?? [])));
  };
  const send = (targets: readonly ProcessId[], signal: NodeJS.Signals): void => {
    for (const target of targets) {
      if (!sendSignal(target.pid, signal) && isRunning(target)) refused.add(target.pid);
    }
  };

  // Kept from round to round: a process that was found through its parent cannot be found again once that has ended.
  let left: ProcessId[] = [];
  for (let waited = 0; waited < GRACE_MS + KILL_MS; waited = performance.now() - start) {
    left = left.filter((target) => isRunning(target) && !refused.has(target.pid));
    if (waited >= GRACE_MS) {
      left = [...left, ...find().filter(({ pid }) => !left.some((known) => known.pid === pid))];
      send(left, 'SIGKILL');
    } else if (left.length === 0) {
      // Look again only when all have ended, so that a helper that one starts in order to shut down can finish.
      left = find();
      send(left, 'SIGTERM');
      send(left, 'SIGCONT');
    }
    if (left.length === 0) break;
    await sleep(Math.min(2 + waited / 10, 100));
  }
  const stuck = [...new Set([...refused, ...left.map(({ pid }) => pid)])];
  return {
    ended: Array.from(commands, ([pid, command]) => ({ pid, command })).filter(({ pid }) => !stuck.includes(pid)),
    stuck,
    survivors: [...spared, ...stuck].flatMap((pid) => identifyProcess(pid) ?? []),
  };
}

/** A process of a run that was still running when the run was ended. */
export interface EndedProcess {
  pid: number;
  /** Its program and arguments. */
  command: string;
}

const LONGEST_COMMAND = 60;

/** One sentence, or none if no process was ended. */
export function describeEndedProcesses(endedProcesses: readonly EndedProcess[] = []): string[] {
  if (endedProcesses.length === 0) return [];
  const names = endedProcesses.map(({ pid, command }) => `${shorten(command)} (PID ${pid})`);
  return [`Ended ${count(names.length, 'process', 'processes')} that the run had left: ${listNames(names)}`];
}

function shorten(command: string): string {
  // The folders of the program and its script would leave no room for their names.
  const words = command.replace(/(?<=^| )\/\S*\//g, '');
  return words.length > LONGEST_COMMAND ? `${words.slice(0, LONGEST_COMMAND)}…` : words;
}
