import { invalidArgument, parseDuration, printable, randomId, withCoppiceErrors } from '@coppice/core';
import { describeHolder } from '@coppice/lease';
import { describeCommand, type HeldLock, machineFolder, type TakenLock, takeSharedLock } from '@coppice/runtime';
import type { Context, LockOptions } from '@coppice/store';

/** What `step` throws is the caller's own, and is passed on as it is. */
export async function withSharedLock<T>(
  context: Context,
  name: string,
  step: (lock: HeldLock) => T | Promise<T>,
  options: LockOptions,
): Promise<T> {
  if (typeof name !== 'string' || name === '')
    throw invalidArgument('A lock needs a name.', 'Name what it guards, such as staging-db.');
  if (typeof step !== 'function')
    throw invalidArgument('A lock needs something to run.', "For example: withLock('database', migrate).");
  const lock = await withCoppiceErrors(() => take(context, name, options));
  try {
    return await lock.enter(step);
  } finally {
    await withCoppiceErrors(lock.release);
  }
}

function take({ home }: Context, name: string, { wait, command, signal, onProgress }: LockOptions): Promise<TakenLock> {
  return takeSharedLock({
    machine: machineFolder(home),
    name,
    runId: printable(process.env.COPPICE_RUN_ID || randomId()),
    command: command ?? describeCommand(),
    waitMs: wait === undefined ? Number.POSITIVE_INFINITY : parseDuration(wait, 'wait'),
    signal,
    onWait: (holder) => {
      const message = `Waiting for the lock "${printable(name)}", which is held by ${describeHolder(holder)}`;
      onProgress?.({ step: 'wait', message, holder });
    },
  });
}
