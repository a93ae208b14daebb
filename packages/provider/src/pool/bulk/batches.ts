// What both threads run. Each takes the next batch of a job by one atomic step, so either can do all of it.
import { lstatSync, lutimesSync } from 'node:fs';
import { fsPath } from '@coppice/core';

/** So many files are dealt with between two turns of the event loop, which starts the gits of the other steps. */
export const BATCH = 256;

/** A batch's state, once a thread is through with it. */
export const [DONE, FAILED] = [1, 2];

export interface BulkJob {
  top: string;
  /** The modification time to give each path, in seconds. */
  time: number | undefined;
  /** Receives each path's ctime, inode and size. They stay 0 for one that is missing. */
  stamps: Float64Array | undefined;
  /** One number: the batch that no thread has taken yet. */
  next: Int32Array;
  states: Int32Array;
}

/** Undefined once all are taken. */
export function takeBatch({ next, states }: BulkJob): number | undefined {
  const batch = Atomics.add(next, 0, 1);
  return batch < states.length ? batch : undefined;
}

export function runBatch({ top, time, stamps, states }: BulkJob, paths: readonly string[], batch: number): void {
  for (let at = batch * BATCH; at < Math.min((batch + 1) * BATCH, paths.length); at++) {
    const path = fsPath(`${top}/${paths[at]}`);
    if (time !== undefined) lutimesSync(path, time, time);
    const stats = stamps && lstatSync(path, { throwIfNoEntry: false });
    if (stats) stamps.set([stats.ctimeMs, stats.ino, stats.size], at * 3);
  }
  Atomics.store(states, batch, DONE);
}
