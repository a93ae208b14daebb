// Git runs in a process group of its own, with its filters and helpers.
import type { ChildProcess } from 'node:child_process';
import { allowSharing, hasCode } from '@coppice/core';

/** How long git has to remove its locks before it is killed. */
const GRACE_MS = 2000;
const RESUME_EVERY_MS = 200;
const running = new Set<ChildProcess>();

export function trackGit(child: ChildProcess): void {
  running.add(child);
  for (const event of ['close', 'error']) child.once(event, () => running.delete(child));
}

/** Ends git, also one that is stopped or ignores the request. */
export function endGit(child: ChildProcess): void {
  signalGroup(child, 'SIGTERM');
  signalGroup(child, 'SIGCONT');
  const killing = setTimeout(() => {
    signalGroup(child, 'SIGKILL');
    // A helper that left the group may hold the pipe open.
    child.stdout?.destroy();
  }, GRACE_MS);
  for (const event of ['close', 'error']) child.once(event, () => clearTimeout(killing));
}

/** A cancelled call lets some gits finish, such as one that moves a ref. If one is stopped, this resumes it. */
export async function resumingGitsOnAbort<T>(signal: AbortSignal | undefined, call: () => Promise<T>): Promise<T> {
  allowSharing(signal);
  if (!signal || process.platform === 'win32') return call();
  const timer = setInterval(() => {
    if (signal.aborted) for (const child of running) signalGroup(child, 'SIGCONT');
  }, RESUME_EVERY_MS).unref();
  try {
    return await call();
  } finally {
    clearInterval(timer);
  }
}

function signalGroup(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (child.pid !== undefined) process.kill(-child.pid, signal);
  } catch (error) {
    if (process.platform !== 'win32' && !hasCode(error, 'ESRCH', 'EPERM')) throw error;
    // The group has ended, or git has none of its own.
    if (signal !== 'SIGCONT' || process.platform !== 'win32') child.kill(signal);
  }
}
