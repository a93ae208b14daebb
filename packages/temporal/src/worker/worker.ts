import { hostname } from 'node:os';
import { invalidArgument, randomId } from '@coppice/core';
import type { ProviderOptions } from '@coppice/provider';
import type { NativeConnection, Worker, WorkerOptions } from '@temporalio/worker';
import { DEFAULT_TASK_QUEUE } from '../common/protocol.ts';
import { createActivities } from './activities.ts';
import { openClones } from './clone.ts';
import { clearDeadRuns } from './leftovers.ts';
import { loadSdk } from './sdk.ts';

export interface CoppiceWorkerOptions {
  connection: NativeConnection;
  /** This worker's own clone of each repository, by the name that workflows give as `remote`. */
  repos: Record<string, string>;
  namespace?: string;
  /** Shared by the workers that have the same `repos`, and by no other Temporal worker. Default: `coppice`. */
  taskQueue?: string;
  /** How many runs and landings it takes at once. Default: 4. */
  maxRuns?: number;
  /** Its name in Temporal's histories. Default: `PID@HOST`. */
  identity?: string;
  provider?: ProviderOptions;
  /** As in Temporal's `WorkerOptions`. It must match that of the workflows' workers. */
  dataConverter?: WorkerOptions['dataConverter'];
}

export interface CoppiceWorker {
  /** Resolves once the worker has been shut down, and has cleared its runs away. */
  run(): Promise<void>;
  /** Ends its commands, and lets other workers take its runs over at once. Temporal calls it on SIGINT and SIGTERM. */
  shutdown(): void;
}

const MAX_RUNS = 4;

/** Serves Coppice's activities. The workflows run in a Temporal worker of your own. */
export async function createWorker(options: CoppiceWorkerOptions): Promise<CoppiceWorker> {
  const sdk = await loadSdk();
  checkOptions(options);
  const { connection, namespace, identity, dataConverter } = options;
  const { taskQueue = DEFAULT_TASK_QUEUE, maxRuns = MAX_RUNS } = options;
  const clones = await openClones(options.repos, options.provider);
  for (const clone of clones.values()) {
    const warn = (error: unknown): void => sdk.Runtime.instance().logger.warn(String(error), { repo: clone.repo });
    await clearDeadRuns(clone, warn);
    await clone.provider.warm({ repo: clone.repo }).catch(warn);
  }

  // A worker that restarts has none of its runs, so it must not get their activities.
  const ownQueue = `${taskQueue}@${hostname()}-${randomId()}`;
  const isStopping = (): boolean => workers.some((worker) => worker.getState() !== 'RUNNING');
  const { shared, own } = createActivities({ sdk, isStopping }, clones, ownQueue);
  const serve = (queue: string, activities: object, slots: number) =>
    sdk.Worker.create({
      connection,
      // An option that is undefined would replace Temporal's default.
      ...Object.fromEntries(Object.entries({ namespace, identity, dataConverter }).filter(([, value]) => value)),
      taskQueue: queue,
      activities,
      maxConcurrentActivityTaskExecutions: slots,
      // Each poll of a paused worker can swallow a task until that times out.
      maxConcurrentActivityTaskPolls: Math.min(slots, 2),
      // The activities pace their own heartbeats. Temporal would hold them back until they are nearly too late.
      maxHeartbeatThrottleInterval: 200,
    });
  // An attempt that has timed out may still have a slot when the next one comes.
  const workers: Worker[] = [await serve(ownQueue, own, 2 * maxRuns), await serve(taskQueue, shared, maxRuns)];

  let running: Promise<void> | undefined;
  const stop = (): void => {
    for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
  };
  const runAll = async (): Promise<void> => {
    const each = workers.map((worker) => worker.run().finally(stop));
    await Promise.allSettled(each);
    await Promise.all(each);
  };
  const run = (): Promise<void> => (running ??= runAll());
  const shutdown = (): void => {
    // Temporal stops a worker, and frees its connection, only if it runs. A failure is for the caller of run().
    run().catch(() => {});
    stop();
  };
  return { run, shutdown };
}

function checkOptions(options: CoppiceWorkerOptions): void {
  const { connection, repos, maxRuns = MAX_RUNS } = options ?? {};
  if (!connection)
    throw invalidArgument('A worker needs a connection.', 'Give it one from NativeConnection.connect().');
  const paths = typeof repos === 'object' && repos && !Array.isArray(repos) ? Object.values(repos) : [];
  if (paths.length === 0 || !paths.every((path) => typeof path === 'string' && path !== '')) {
    throw invalidArgument(
      'repos must give the path of a clone for each name.',
      "Give one such as { shop: '/srv/shop' }.",
    );
  }
  if (!Number.isInteger(maxRuns) || maxRuns < 1) {
    throw invalidArgument('maxRuns must be a whole number of at least 1.', 'Give one, or leave it out.');
  }
}
