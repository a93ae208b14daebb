import { CoppiceError, hasCode } from '@coppice/core';

export type Sdk = Pick<typeof import('@temporalio/worker'), 'Runtime' | 'Worker'> &
  Pick<typeof import('@temporalio/activity'), 'ApplicationFailure' | 'Context'>;

/** The SDK is an optional peer, so it is loaded only when a worker is made. */
export async function loadSdk(): Promise<Sdk> {
  try {
    const { Runtime, Worker } = await import('@temporalio/worker');
    const { ApplicationFailure, Context } = await import('@temporalio/activity');
    return { Runtime, Worker, ApplicationFailure, Context };
  } catch (cause) {
    if (!hasCode(cause, 'ERR_MODULE_NOT_FOUND')) throw cause;
    throw new CoppiceError('INVALID_CONFIG', "coppice/temporal needs Temporal's SDK, which is not installed.", {
      hint: 'Run `npm install @temporalio/worker @temporalio/activity @temporalio/workflow @temporalio/client`.',
      cause,
    });
  }
}
