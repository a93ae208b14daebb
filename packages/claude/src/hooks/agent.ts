// Who the agent is. A PID alone does not say: it is used again, and agents in two containers often have the same.
import { nameWithHash } from '@coppice/core';
import { identifyProcess, readArguments, thisMachine } from '@coppice/processes';

/** Can be part of a file's name. */
export function identifyAgent(pid: number): string {
  const { host, pidSpace, boot } = thisMachine();
  const started = `${boot} ${identifyProcess(pid)?.started}`;
  return [nameWithHash(host, `${host} ${pidSpace}`), pid, nameWithHash('at', started)].join('.');
}

/** False for an agent of another machine or container, which cannot be looked up from here. */
export function hasEnded(agent: string): boolean {
  const [place, pid] = agent.split('.');
  const now = Number(pid) > 0 ? identifyAgent(Number(pid)) : agent;
  return now !== agent && now.startsWith(`${place}.`);
}

/** The value that the agent was started with for a flag, by any of its names. */
export function readFlag(pid: number, ...names: string[]): string | undefined {
  const words = readArguments(pid).flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/, 2) : word));
  return words.find((_word, at) => names.includes(words[at - 1] ?? ''));
}
