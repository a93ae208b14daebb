// The timeouts and retries that Temporal is asked to apply, and how its failures are read.
import {
  ActivityCancellationType,
  ActivityFailure,
  type ActivityOptions,
  ApplicationFailure,
  TimeoutFailure,
} from '@temporalio/workflow';
import { DEFAULT_TASK_QUEUE, WORKER_LOST } from '../common/protocol.ts';
import type { FleetOptions, Retry } from '../common/types.ts';

const HEARTBEAT_TIMEOUT_MS = 30_000;
const REMOTE_ATTEMPTS = 30;
const REMOTE_INTERVAL_MS = 30_000;
/** After these the worker no longer has the run. */
const LOSSES = [WORKER_LOST, 'ALREADY_PUBLISHED', 'LEASE_LOST', 'WORKTREE_ENDED', 'WORKTREE_MISSING'];

/** For an activity that any worker takes. It waits for one without limit. */
export function onAnyWorker(fleet: FleetOptions, retry: Retry = forRemote(fleet.remoteRetry)): ActivityOptions {
  return {
    taskQueue: fleet.taskQueue ?? DEFAULT_TASK_QUEUE,
    heartbeatTimeout: fleet.heartbeatTimeout ?? HEARTBEAT_TIMEOUT_MS,
    // Temporal demands a limit. It is the heartbeats that tell a lost worker.
    startToCloseTimeout: '3650 days',
    // Otherwise the next activity would race the command that is being ended.
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    retry,
  };
}

export function onOwnQueue(fleet: FleetOptions, taskQueue: string, retry?: Retry): ActivityOptions {
  const options = onAnyWorker(fleet, retry);
  return {
    ...options,
    taskQueue,
    scheduleToStartTimeout: options.heartbeatTimeout,
    retry: { ...options.retry, nonRetryableErrorTypes: [WORKER_LOST] },
  };
}

/** Temporal takes a `maximumAttempts` that is undefined for no limit. */
export function forStep(retry: Retry | undefined): Retry {
  return { ...pickKnown(retry), maximumAttempts: retry?.maximumAttempts ?? 1 };
}

function forRemote(retry: Retry | undefined): Retry {
  return {
    ...pickKnown(retry),
    maximumAttempts: retry?.maximumAttempts ?? REMOTE_ATTEMPTS,
    maximumInterval: retry?.maximumInterval ?? Math.max(REMOTE_INTERVAL_MS, retry?.initialInterval ?? 0),
  };
}

/** Temporal would act on other fields, which have not been checked. */
function pickKnown({ initialInterval, maximumInterval, backoffCoefficient }: Retry = {}): Retry {
  return { initialInterval, maximumInterval, backoffCoefficient };
}

export function isLoss(error: unknown): boolean {
  const cause = unwrap(error);
  return cause instanceof TimeoutFailure || (cause instanceof ApplicationFailure && LOSSES.includes(cause.type ?? ''));
}

/** What the activity itself threw, so that callers find the code in `type`. */
export function unwrap(error: unknown): unknown {
  return error instanceof ActivityFailure && error.cause ? error.cause : error;
}

/** The same shape as a `CoppiceError` that comes from a worker. */
export function failure(code: string, message: string, hint: string, cause?: Error): ApplicationFailure {
  const details = [{ code, message, hint }];
  return ApplicationFailure.create({ type: code, message: `${message} ${hint}`, details, cause, nonRetryable: true });
}
