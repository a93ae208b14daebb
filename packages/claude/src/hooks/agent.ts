// Who the agent is. A PID alone does not say: it is used again, and agents in two containers often have the same.
import { attempt, nameWithHash } from '@coppice/core';
import {
  identifyProcess,
  isEarlierBoot,
  isRunning,
  listAncestry,
  listProcesses,
  readArguments,
  sharesPids,
  thisMachine,
} from '@coppice/processes';
import * as z from 'zod/mini';

const text = z.string();
const description = z.object({ host: text, boot: text, pidSpace: text, pid: z.number(), started: z.nullable(text) });

/** Can be part of a file's name. The host's name is left out, since a laptop's changes with its network. */
export function identifyAgent(pid: number): string {
  const { boot, pidSpace } = thisMachine();
  return nameWithHash(String(pid), `${boot} ${pidSpace} ${identifyProcess(pid)?.started}`);
}

/** One line, for `hasEnded`. */
export function describeAgent(pid: number): string {
  return JSON.stringify({ ...thisMachine(), ...identifyProcess(pid) });
}

/** False for an agent of another machine or container, which cannot be looked up from here. */
export function hasEnded(described: string): boolean {
  const agent = description.safeParse(attempt(() => JSON.parse(described))).data;
  return agent !== undefined && (sharesPids(agent) ? !isRunning(agent) : isEarlierBoot(agent));
}

/** The agent and all that descends from it, such as its hooks and MCP servers. */
export function listAgentProcesses(pid: number): number[] {
  const table = listProcesses();
  return [...table.keys()].filter((one) => listAncestry(table, one).some((entry) => entry.pid === pid));
}

/** The value that the agent was started with for a flag, by any of its names. */
export function readFlag(pid: number, ...names: string[]): string | undefined {
  const words = readArguments(pid).flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/, 2) : word));
  return words.find((_word, at) => names.includes(words[at - 1] ?? ''));
}
