// Waiting for a git command that the user is running in the source.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { statIfPresent, throwIfAborted } from '@coppice/core';
import { isInUse } from '@coppice/processes';
import type { Checkout } from '../tree/private-index.ts';
import { replayFailed } from './untracked.ts';

/** A file of git's that is older than this may belong to a command that has crashed or waits for the user. */
const USUAL_MS = 3000;
/** For a git that is known to be running. */
const LONGEST_WAIT_MS = 20_000;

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
  throw replayFailed(
    `A git command is still changing the files in ${git.cwd}: it holds ${file}.`,
    'Try again when it has finished',
    [],
  );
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
