import { basename } from 'node:path';
import { findHiddenOrphans, type RunPlace } from './hidden-orphans.ts';
import {
  findMarkedProcesses,
  listAncestry,
  listProcesses,
  type PidCounter,
  type ProcessEntry,
  readArguments,
  readVariableNames,
} from './process-table.ts';
import { readProcLink } from './system.ts';

/** How the processes of a run are recognised. The descendants of each belong to it too. */
export interface Membership {
  /** A `NAME=value` pair in their environment. */
  mark?: string;
  /** The run's commands that are still running. These are ended whatever their name. */
  commands: readonly number[];
  /** Process groups that its commands started. */
  groups?: readonly number[];
  /** A command ran in this process's own group, as it does on a terminal. */
  sharedGroup?: boolean;
  /** A moment before any of them started. */
  since?: PidCounter | undefined;
  /** Given where the system hides the environment of some programs, and with it the mark. */
  place?: RunPlace | undefined;
  /** Programs that are left running with all that they started, besides the well-known ones. */
  keep: readonly string[];
}

export interface RunMembers {
  toEnd: ProcessEntry[];
  /** The run's other processes, apart from this one. */
  spared: ProcessEntry[];
}

/** What a person opens from a run and goes on using. */
const OPENED_BY_USER = [
  ...['tmux', 'tmux: server', 'tmux: client', 'screen', 'zellij'],
  ...['code', 'code-insiders', 'code-oss', 'codium', 'cursor', 'windsurf', 'zed', 'zed-editor', 'subl', 'sublime_text'],
  ...['idea', 'webstorm', 'pycharm', 'goland', 'clion', 'rider', 'rubymine', 'phpstorm', 'rustrover', 'studio'],
  ...['vi', 'vim', 'gvim', 'mvim', 'nvim', 'neovide', 'emacs', 'emacsclient', 'nano', 'hx', 'kate', 'gedit'],
];
const INTERPRETER = /^(sh|bash|dash|zsh|node|python[\d.]*|perl|ruby)$/;

/** Spares the ancestors of this process and the program that reads its output: it may have been called from the run. */
export function findRunMembers(membership: Membership): RunMembers {
  const { mark, commands, groups = [], since } = membership;
  // In a shared group the older processes are needed too, to see whether a process still has its parent.
  const table = listProcesses(membership.sharedGroup ? undefined : since);
  const callers = new Set(listAncestry(table, process.pid).map(({ pid }) => pid));
  const marked = new Set(mark === undefined ? [] : findMarkedProcesses(mark, [...table.keys()]));
  for (const pid of membership.place ? findHiddenOrphans(table, membership.place) : []) marked.add(pid);
  const isOrphanOfCommand = ({ pid, group, parent }: ProcessEntry): boolean =>
    membership.sharedGroup === true &&
    group === process.pid &&
    ![process.pid, process.ppid].includes(parent) &&
    table.get(parent)?.group !== group &&
    hasClearedEnvironment(pid);
  const isKnown = (entry: ProcessEntry): boolean =>
    entry.pid !== process.pid &&
    (marked.has(entry.pid) || commands.includes(entry.pid) || groups.includes(entry.group) || isOrphanOfCommand(entry));
  const keep = new Set([...OPENED_BY_USER, ...membership.keep, ...chosenEditors()].map((name) => name.toLowerCase()));
  const isKept = ({ pid, name }: ProcessEntry): boolean =>
    !commands.includes(pid) && (namesOf(pid, name).some((known) => keep.has(known)) || readsOurOutput(pid));

  const members: RunMembers = { toEnd: [], spared: [] };
  for (const entry of table.values()) {
    const ancestry = listAncestry(table, entry.pid);
    // Only ancestors inside the run count: a tmux server that the run was started in must not spare all of it.
    const inRun = ancestry.slice(0, ancestry.findLastIndex(isKnown) + 1);
    if (inRun.length === 0 || entry.pid === process.pid) continue;
    members[callers.has(entry.pid) || inRun.some(isKept) ? 'spared' : 'toEnd'].push(entry);
  }
  return members;
}

/**
 * The group is also that of the rest of a pipeline, of an engine's own children and of its other runs. Those have most
 * of this process's variables, whereas a process of the run lacks the mark only if its environment was cleared.
 */
function hasClearedEnvironment(pid: number): boolean {
  const [theirs, ours] = [new Set(readVariableNames(pid)), readVariableNames(process.pid)];
  return ours.filter((name) => theirs.has(name)).length < ours.length / 2;
}

function namesOf(pid: number, name: string): string[] {
  const [program = '', script = ''] = readArguments(pid).map((word) => basename(word));
  return [name, program, ...(INTERPRETER.test(program) ? [script] : [])].map((known) => known.toLowerCase());
}

function chosenEditors(): string[] {
  return [process.env.VISUAL, process.env.EDITOR]
    .map((command = '') => basename(command.split(' ')[0] ?? ''))
    .filter((name) => name !== '' && !INTERPRETER.test(name));
}

/** As `jq` does in `coppice finalize --json | jq`. Always false outside Linux. */
function readsOurOutput(pid: number): boolean {
  const input = readProcLink(`${pid}/fd/0`);
  return input.startsWith('pipe:') && input === readProcLink('self/fd/1');
}
