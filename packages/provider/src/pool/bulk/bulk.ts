// A create dates or checks every file of a spare, at one system call each. A second thread takes a share of a long list.
// It is only ever a help: the caller does each batch that the thread has not taken or has not finished.
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { attempt, readIfPresent } from '@coppice/core';
import { findOwnScript } from '../own-script.ts';
import { BATCH, type BulkJob, DONE, runBatch, takeBatch } from './batches.ts';

/** For fewer files, starting a thread costs more than it saves. */
const MANY_FILES = 8000;

/** A program's creates share the thread until none has used it for this long. */
const IDLE_MS = 5000;

let helper: { worker: Worker; timer: NodeJS.Timeout } | undefined;

/** Starts the second thread if so many files call for it. Done early, it starts while the caller waits for git. */
export function expectFiles(count: number): void {
  if (count < MANY_FILES || availableParallelism() < 2) return;
  helper?.timer.refresh();
  // Node's permission model or a limit on threads may refuse it.
  const worker = helper ? undefined : attempt(startThread);
  if (!worker) return;
  const timer = setTimeout(() => {
    helper = undefined;
    void worker.terminate();
  }, IDLE_MS).unref();
  worker.on('exit', () => {
    clearTimeout(timer);
    if (helper?.worker === worker) helper = undefined;
  });
  helper = { worker, timer };
}

function startThread(): Worker | undefined {
  const script = findOwnScript('coppice-thread.js');
  // A thread reserves hundreds of megabytes of addresses. If `ulimit -v` denies them, V8 aborts the whole process.
  if (!script || /^Max address space +\d/m.test(readIfPresent('/proc/self/limits') ?? '')) return undefined;
  // Nearly all that it allocates dies at once, so more room for new objects would only add to the peak memory.
  const resourceLimits = { maxYoungGenerationSizeMb: 2 };
  // With streams of its own, it does not open the program's stdout, which would make a pipe non-blocking for its commands.
  const worker = new Worker(script, { execArgv: [], env: {}, stdout: true, stderr: true, resourceLimits });
  worker.on('error', () => {});
  worker.unref();
  return worker;
}

/** Sets the modification times, in seconds. Each run of `BATCH` paths is dated in order. */
export async function dateFiles(top: string, paths: readonly string[], time: number): Promise<void> {
  await runJob({ top, time, stamps: undefined }, paths);
}

/** Each path's ctime, inode and size, or three zeros if it is missing. With a `time`, it is dated first. */
export async function stampFiles(top: string, paths: readonly string[], time?: number): Promise<Float64Array> {
  const stamps = new Float64Array(new SharedArrayBuffer(paths.length * 3 * Float64Array.BYTES_PER_ELEMENT));
  await runJob({ top, time, stamps }, paths);
  return stamps;
}

async function runJob(work: Pick<BulkJob, 'top' | 'time' | 'stamps'>, paths: readonly string[]): Promise<void> {
  const share = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(length * 4));
  const job = { ...work, next: share(1), states: share(Math.ceil(paths.length / BATCH)) };
  expectFiles(paths.length);
  const used = job.states.length > 1 ? helper : undefined;
  used?.worker.postMessage({ job, names: paths.join('\0') });
  try {
    for (let batch = takeBatch(job); batch !== undefined; batch = takeBatch(job)) {
      if (batch > 0) await setImmediate();
      runBatch(job, paths, batch);
    }
  } finally {
    Atomics.store(job.next, 0, job.states.length);
  }
  for (const batch of job.states.keys()) {
    // A thread that has exited has the id -1.
    while (Atomics.load(job.states, batch) === 0 && used && used.worker.threadId >= 0) await setImmediate();
    if (Atomics.load(job.states, batch) !== DONE) runBatch(job, paths, batch);
  }
}
