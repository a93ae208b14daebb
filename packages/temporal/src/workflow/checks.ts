// A workflow's input is JSON from anywhere. A TypeError would make Temporal retry the workflow task for ever.
import { workflowInfo } from '@temporalio/workflow';
import { workflowIdFor } from '../common/protocol.ts';
import type { FleetOptions, Retry, WorktreeOptions } from '../common/types.ts';
import { failure } from './policy.ts';

export function checkWorktreeOptions(options: WorktreeOptions): void {
  for (const name of ['remote', 'branch'] as const) checkText(name, options?.[name]);
  for (const name of ['base', 'message'] as const) if (options[name] !== undefined) checkText(name, options[name]);
  checkFleet(options);
  checkNumber('maxMoves', options.maxMoves, 0);
  const [wanted, given] = [workflowIdFor(options), workflowInfo().workflowId].map((id) => JSON.stringify(id));
  demand(
    given === wanted,
    `This workflow has the id ${given}, so another could run on its branch at the same time.`,
    `Start it with the id from workflowIdFor(), which is ${wanted}.`,
  );
}

export function checkFleet({ taskQueue, heartbeatTimeout, remoteRetry }: FleetOptions): void {
  if (taskQueue !== undefined) checkText('taskQueue', taskQueue);
  checkNumber('heartbeatTimeout', heartbeatTimeout, 1000);
  checkRetry('remoteRetry', remoteRetry);
}

export function checkRetry(name: string, retry: Retry | undefined): void {
  for (const key of ['maximumAttempts', 'initialInterval', 'maximumInterval'] as const) {
    checkNumber(`${name}.${key}`, retry?.[key], 1);
  }
  demand(
    (retry?.maximumInterval ?? Number.POSITIVE_INFINITY) >= (retry?.initialInterval ?? 1000),
    `${name}.maximumInterval is less than its initialInterval, which is 1000 by default.`,
    'Raise the one, or lower the other.',
  );
  demand((retry?.backoffCoefficient ?? 1) >= 1, `${name}.backoffCoefficient is under 1.`, 'Give 1 or more.');
}

export function checkCommand(command: readonly string[]): void {
  demand(
    Array.isArray(command) && Boolean(command[0]) && command.every((word) => typeof word === 'string'),
    'A command must be a list of a program and its arguments.',
    "For a line of shell, give ['sh', '-c', LINE].",
  );
}

export function checkText(name: string, value: unknown): void {
  demand(typeof value === 'string' && value.trim() !== '', `${name} must be text that is not empty.`, 'Give one.');
}

export function demand(holds: boolean, message: string, hint: string): void {
  if (!holds) throw failure('INVALID_ARGUMENT', message, hint);
}

function checkNumber(name: string, value: number | undefined, least: number): void {
  demand(
    value === undefined || (Number.isInteger(value) && value >= least),
    `${name} must be a whole number of at least ${least}.`,
    'Give one, or leave it out. Times are in milliseconds.',
  );
}
