// What every activity does: it heartbeats, and fails with a code that the workflow can read.
import { CoppiceError, type ErrorCode } from '@coppice/core';
import type { Context } from '@temporalio/activity';
import { WORKER_LOST } from '../common/protocol.ts';
import { bounded } from './payloads.ts';
import type { Sdk } from './sdk.ts';

/** A cancellation arrives only as the answer to a heartbeat, so this is how long one can take. */
const LONGEST_BEAT_MS = 2000;
const MAY_PASS: ErrorCode[] = [
  'COMMAND_FAILED',
  'COMMAND_TIMEOUT',
  'FETCH_FAILED',
  'LOCK_HELD',
  'PUSH_FAILED',
  'WORKTREE_HELD',
];

/** Thrown where this worker no longer has the run. */
export class RunGone extends Error {}

export interface Host {
  sdk: Sdk;
  /** True from the signal on. Temporal cancels the activities only later. */
  isStopping(): boolean;
}

export async function asActivity<T>({ sdk, isStopping }: Host, work: (context: Context) => Promise<T>): Promise<T> {
  const context = sdk.Context.current();
  const every = Math.min(LONGEST_BEAT_MS, (context.info.heartbeatTimeoutMs || Number.POSITIVE_INFINITY) / 4);
  const timer = setInterval(() => context.heartbeat(), every);
  try {
    const result = await work(context);
    // A service manager signals the worker's commands too, so how a step, install or check ended then means nothing.
    if (isStopping()) throw new RunGone();
    return result;
  } catch (error) {
    throw translate(sdk, context, isStopping() ? new RunGone() : error);
  } finally {
    clearInterval(timer);
  }
}

function translate({ ApplicationFailure }: Sdk, context: Context, error: unknown): unknown {
  if (context.cancellationDetails?.cancelRequested) return context.cancellationSignal.reason;
  if (context.cancellationSignal.aborted || error instanceof RunGone) {
    return ApplicationFailure.create({
      type: WORKER_LOST,
      message: 'The worker is stopping, or has given up the run.',
    });
  }
  if (!(error instanceof CoppiceError)) return error;
  const details = bounded(error.toJSON());
  return ApplicationFailure.create({
    type: error.code,
    message: `${details.message} ${details.hint}`,
    nonRetryable: error.refused || !MAY_PASS.includes(error.code),
    details: [details],
  });
}
