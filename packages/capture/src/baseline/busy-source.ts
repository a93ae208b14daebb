// Waiting for a git command that the user is running in the source.

import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isInside, type Logger, listFolder, statIfPresent, throwIfAborted } from '@coppice/core';
import { readGitLink } from '@coppice/git';
import { isInUse, listAncestry, listProcesses, readArguments, readProcLink } from '@coppice/processes';
import type { Checkout } from '../tree/private-index.ts';
import { replayFailed } from './source-rules.ts';

/** A file of git's that is older than this may belong to a command that has crashed or waits for the user. */
const USUAL_MS = 3000;
/** For a git that is known to be running. */
const LONGEST_WAIT_MS = 20_000;

/** Git commands that write files for some time without holding the index's lock. Coppice's own `stash create` is none. */
const UNLOCKED_WRITER =
  /^(clean|checkout-index|apply(?!.* --(check|cached|stat|numstat)\b)|stash(?! (create|list|show|store|drop|clear)\b))( |$)/s;

/** These wait for the user, and what `git stash -p` does after that is done by a `git apply`. */
const INTERACTIVE = /^(stash|clean) (.* )?(-[a-z]*[pi][a-z]*|--patch|--interactive)( |$)/s;

/** These read a branch's tip, write the index, give up its lock, and only then move HEAD. */
const SWITCH = /^(switch|checkout)(?!.* (-p|--patch)( |$)) /s;

const AUTOSTASHES = ['rebase-merge/autostash', 'rebase-apply/autostash', 'MERGE_AUTOSTASH'];

/** Waits for the lock that is there now, and for no later one. Returns warnings. */
export async function waitForIndexLock({ git, gitDir }: Checkout): Promise<string[]> {
  const file = join(gitDir, 'index.lock');
  const lock = statIfPresent(file);
  if (!lock) return [];
  const isHeld = (): boolean => {
    const now = statIfPresent(file);
    return now?.ino === lock.ino && now.birthtimeMs === lock.birthtimeMs;
  };
  if (await waitWhile(isHeld, usualTimeLeft(lock.mtimeMs), git.signal)) return [];
  // Git writes the new index last, so the files are whole. `git commit -a` stays like this while its editor is open.
  if (statIfPresent(file)?.size !== 0) return [];
  if (!isInUse(file)) {
    const warning = `${file} is there, but no git seems to be running. If one was cut off, your files may be half changed; they were replayed as they are.`;
    return isHeld() ? [warning] : [];
  }
  if (await waitWhile(isHeld, LONGEST_WAIT_MS, git.signal)) return [];
  const message = `A git command is still changing the files in ${git.cwd}: it holds ${file}.`;
  throw replayFailed(message, 'Try again when it has finished', []);
}

/** The PIDs of such gits in the checkout at `top`, which git makes its folder. Only Linux shows them. */
export function findUnlockedWriters(top: string): number[] {
  return findProcesses((pid) => isWriter(top, pid));
}

/** Returns false if one is still running when the time is up. */
export function waitForWriters({ git }: Checkout, pids: readonly number[]): Promise<boolean> {
  return waitWhile(() => pids.some((pid) => isWriter(git.cwd, pid)), LONGEST_WAIT_MS, git.signal);
}

/** Waits for each `git switch` or `git checkout` that is running now in a checkout of the clone. Only Linux shows them. */
export async function waitForSwitches(commonDir: string, logger: Logger): Promise<void> {
  const isSwitch = (pid: number): boolean => {
    const top = SWITCH.test(readGitCommand(pid)) && readProcLink(`${pid}/cwd`);
    // Git makes the top of the checkout its folder.
    const gitDir = top && readGitLink(top);
    return !!gitDir && isInside(commonDir, gitDir);
  };
  const pids = findProcesses(isSwitch);
  if (pids.length > 0) logger.debug({ pids }, 'waiting for git to switch branches');
  await waitWhile(() => pids.some(isSwitch), LONGEST_WAIT_MS, undefined);
}

function findProcesses(matches: (pid: number) => boolean): number[] {
  const pids = listFolder('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && matches(pid));
  // One that has called Coppice, from a hook or a filter, waits for it.
  const callers = pids.length > 0 ? listAncestry(listProcesses(), process.pid) : [];
  return pids.filter((pid) => !callers.some((caller) => caller.pid === pid));
}

function isWriter(top: string, pid: number): boolean {
  if (readProcLink(`${pid}/cwd`) !== top) return false;
  const command = readGitCommand(pid);
  return UNLOCKED_WRITER.test(command) && !INTERACTIVE.test(command);
}

/** The words from the subcommand on. Empty for any other program. */
function readGitCommand(pid: number): string {
  const [program = '', ...args] = readArguments(pid);
  const at = args.findIndex((word, index) => !word.startsWith('-') && !/^-[cC]$/.test(args[index - 1] ?? ''));
  return basename(program) === 'git' ? args.slice(at).join(' ') : '';
}

/** While a rebase or merge with `--autostash` runs, the user's work is in no file. Returns warnings. */
export async function waitForAutostash({ git, gitDir }: Checkout): Promise<string[]> {
  for (const file of AUTOSTASHES.map((name) => join(gitDir, name))) {
    const stash = statIfPresent(file);
    if (stash && !(await waitWhile(() => !!statIfPresent(file), usualTimeLeft(stash.mtimeMs), git.signal)))
      return [`Not replayed, because an unfinished rebase or merge has stashed it: the earlier work in ${git.cwd}.`];
  }
  return [];
}

function usualTimeLeft(since: number): number {
  return Math.min(since + USUAL_MS - Date.now(), USUAL_MS);
}

/** Returns false if the time ran out. */
async function waitWhile(condition: () => boolean, ms: number, signal: AbortSignal | undefined): Promise<boolean> {
  for (const deadline = performance.now() + ms; condition(); await sleep(5)) {
    throwIfAborted(signal);
    if (performance.now() > deadline) return false;
  }
  return true;
}
