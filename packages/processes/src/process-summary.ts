import { count, listNames } from '@coppice/core';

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
