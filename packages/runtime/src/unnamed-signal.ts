// Node and Bun report a process that a real-time signal ended as if it had exited with status 0, because they have no
// name for the signal. This file gets the signal's number another way. Only Linux has such signals.
import type { ChildProcess } from 'node:child_process';
import { ignoreCodes } from '@coppice/core';
import { readStatFields } from '@coppice/processes';

type Child = Pick<ChildProcess, 'pid' | 'once'> & { stdio: readonly unknown[] };

interface BunRuntime {
  spawn: (...args: unknown[]) => { signalCode: unknown };
}

/** Above the descriptors that scripts and make use by number. */
const EXIT_DESCRIPTOR = 19;
/** The place of `exit_code` in /proc/PID/stat, counted from the field after the program's name. */
const WAIT_STATUS_FIELD = 49;

export interface Watched<T> {
  child: T;
  /** Once the command has ended: the number of the signal that ended it, if that was seen. */
  readSignal(): number | undefined;
}

/** `start` must give the command the descriptors that it is passed, after its stdin, stdout and stderr. */
export function watchForSignal<T extends Child>(start: (descriptors: ('ignore' | 'pipe')[]) => T): Watched<T> {
  if (process.platform !== 'linux') return { child: start([]), readSignal: () => undefined };
  const { Bun: bun } = globalThis as { Bun?: BunRuntime };
  return bun ? watchUnderBun(bun, () => start([])) : watchUnderNode(start);
}

/**
 * A dying process closes its descriptors before its parent is told, and until the parent has waited for it, /proc has
 * its wait status. So the end of a pipe is the moment to read that. If another process holds the pipe too, it is missed.
 */
function watchUnderNode<T extends Child>(start: (descriptors: ('ignore' | 'pipe')[]) => T): Watched<T> {
  const child = start([...Array<'ignore'>(EXIT_DESCRIPTOR - 3).fill('ignore'), 'pipe']);
  const pipe = child.stdio[EXIT_DESCRIPTOR] as ChildProcess['stdout'] | undefined;
  let waitStatus = 0;
  pipe?.resume().once('end', () => {
    waitStatus = Number(ignoreCodes(['EMFILE', 'ENFILE'], () => readStatFields(child.pid ?? 0)[WAIT_STATUS_FIELD]));
  });
  child.once('exit', () => pipe?.destroy());
  return { child, readSignal: () => waitStatus & 0x7f || undefined };
}

/** Bun's own process object has the number, and its `child_process` hides that object. It is caught as it is made. */
function watchUnderBun<T>(bun: BunRuntime, start: () => T): Watched<T> {
  const { spawn } = bun;
  let made: { signalCode: unknown } | undefined;
  Reflect.set(bun, 'spawn', (...args: unknown[]) => {
    made = spawn(...args);
    return made;
  });
  try {
    return { child: start(), readSignal: () => (typeof made?.signalCode === 'number' ? made.signalCode : undefined) };
  } finally {
    Reflect.set(bun, 'spawn', spawn);
  }
}
