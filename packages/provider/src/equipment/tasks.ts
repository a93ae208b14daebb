// A prune takes a lock and then looks for live runs; a run writes its record and then looks for that lock.
// So one of them always sees the other, and a run takes the lock only while a prune has it.

import { mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { attemptOrLog, ifPresent, isPresent, nameWithHash } from '@coppice/core';
import { withShortLock } from '@coppice/lease';
import type { Clone } from '@coppice/store';

export function taskFolder(clone: Clone, task: string): string {
  return join(tasksFolder(clone), nameWithHash(task));
}

/** The run's record must have been written. */
export async function openTaskFolder(clone: Clone, path: string, runId: string): Promise<void> {
  if (isPresent(pruneLock(clone)))
    await withShortLock(pruneLock(clone), { runId, purpose: 'starting a run' }, () => {});
  mkdirSync(path, { recursive: true, mode: 0o700 });
  touchTaskFolder(clone, path);
}

/** A run that only reads the folder has still used it. */
export function touchTaskFolder({ context }: Clone, path: string): void {
  const now = new Date();
  attemptOrLog(context.logger, 'could not touch a task folder', () => ifPresent(() => utimesSync(path, now, now)));
}

export function tasksFolder({ context, key }: Clone): string {
  return join(context.home, 'tasks', key);
}

export function pruneLock({ context, key }: Clone): string {
  return join(context.home, 'tasks', `${key}.lock`);
}
