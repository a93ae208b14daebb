import { type Holder, invalidArgument, parseDuration, printable, randomId } from '@coppice/core';
import { describeHolder } from '@coppice/lease';
import { describeCommand, type HeldLock, underSharedLock } from '@coppice/runtime';
import type { Context, LockOptions } from '@coppice/store';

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
  const { wait, signal, onProgress } = options;
  const command = options.command ?? describeCommand();
  const runId = printable(process.env.COPPICE_RUN_ID || randomId());
  const waitMs = wait === undefined ? Number.POSITIVE_INFINITY : parseDuration(wait, 'wait');
  const onWait = (holder: Holder): void => {
    const message = `Waiting for the lock "${printable(name)}", which is held by ${describeHolder(holder)}`;
    onProgress?.({ step: 'wait', message, holder });
  };
  return underSharedLock({ home: context.home, name, runId, command, waitMs, signal, onWait }, step);
}
