// The one rule for what a file's times prove. A time that a file system gives a change can be too early in two ways:
//   1. Its clock lags the process's by up to a tick.
//   2. Some file systems keep only whole seconds, or every other one, and round down.
// Two changes in one tick get the same time, so an unchanged ctime proves nothing until that tick is over.
import { chmodSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const LAG_MS = 50;
const COARSEST_TICK_MS = 2000;
/** Nanoseconds lose precision as a number of milliseconds. */
const ROUNDING_MS = 0.01;

export function isWholeSecond(fileTimeMs: number): boolean {
  return fileTimeMs % 1000 === 0;
}

export function isSameFileTime(oneMs: number, otherMs: number): boolean {
  return Math.abs(oneMs - otherMs) < ROUNDING_MS;
}

/** The last moment, by the file system's own clock, at which a change could get this time. */
export function endOfTick(fileTimeMs: number): number {
  return fileTimeMs + (isWholeSecond(fileTimeMs) ? COARSEST_TICK_MS : ROUNDING_MS);
}

/** The last moment, by `Date.now()`, at which a change could get this time. Any later change shows. */
export function settledAt(fileTimeMs: number): number {
  return endOfTick(fileTimeMs) + LAG_MS;
}

/** Blocks until the clock of the folder's file system ticks, so that no later change shares a ctime with an earlier one. */
export function waitForTick(folder: string): void {
  const { mode } = statSync(folder);
  chmodSync(folder, mode);
  const { ctimeMs } = statSync(folder);
  for (let waited = 0; waited < COARSEST_TICK_MS + 10 * LAG_MS; waited++) {
    chmodSync(folder, mode);
    if (statSync(folder).ctimeMs !== ctimeMs) return;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  }
}

/** Waits until new files get a later second than `fileTimeMs`. Git compares whole seconds. */
export function waitForNextSecond(fileTimeMs: number): Promise<void> {
  const left = Math.ceil(fileTimeMs / 1000) * 1000 + LAG_MS - Date.now();
  return sleep(Math.min(Math.max(left, 0), 1000 + LAG_MS));
}
