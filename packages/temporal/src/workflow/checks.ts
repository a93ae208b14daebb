// A workflow's input is JSON from anywhere. A TypeError would make Temporal retry the workflow task for ever.
import { workflowInfo } from '@temporalio/workflow';
import { workflowIdFor } from '../common/protocol.ts';
import type { FleetOptions, Retry, StepOptions, WorktreeOptions } from '../common/types.ts';
import { MAX_BYTES, sizeOf } from './payloads.ts';
import { failure } from './policy.ts';

/** Temporal keeps a count in 32 bits. */
const MAX_NUMBER = 2 ** 31 - 1;

export function checkWorktreeOptions(options: WorktreeOptions): void {
  for (const name of ['remote', 'branch'] as const) checkText(name, options?.[name]);
  for (const name of ['base', 'message'] as const) if (options[name] !== undefined) checkText(name, options[name]);
  demand(typeof (options.task ?? '') === 'string', 'task must be text.', 'Give one, or leave it out.');
  checkSize('The options of withWorktree()', [options.message, options.task]);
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

export function checkStep(command: readonly string[], options: StepOptions): void {
  checkCommand(command);
  checkObject("A step's options", options);
  checkRetry('retry', options.retry);
  checkSize("A step's command and options", [command, options]);
}

function checkRetry(name: string, retry: Retry | undefined): void {
  if (retry !== undefined) checkObject(name, retry);
  for (const key of ['maximumAttempts', 'initialInterval', 'maximumInterval'] as const) {
    checkNumber(`${name}.${key}`, retry?.[key], 1);
  }
  demand(
    (retry?.maximumInterval ?? Number.POSITIVE_INFINITY) >= (retry?.initialInterval ?? 1000),
    `${name}.maximumInterval is less than its initialInterval, which is 1000 by default.`,
    'Raise the one, or lower the other.',
  );
  const factor = retry?.backoffCoefficient ?? 1;
  demand(Number.isFinite(factor) && factor >= 1, `${name}.backoffCoefficient must be a number.`, 'Give 1 or more.');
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

function checkObject(name: string, value: unknown): void {
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  demand(isObject, `${name} must be an object.`, 'Give one, or leave it out.');
}

function checkSize(name: string, value: unknown): void {
  demand(
    sizeOf(value) <= MAX_BYTES,
    `${name} take more than ${MAX_BYTES} bytes, and Temporal limits what it stores.`,
    'Keep long text in a file that a step reads.',
  );
}

function checkNumber(name: string, value: number | undefined, least: number): void {
  demand(
    value === undefined || (Number.isInteger(value) && value >= least && value <= MAX_NUMBER),
    `${name} must be a whole number from ${least} to ${MAX_NUMBER}.`,
    'Give one, or leave it out. Times are in milliseconds.',
  );
}
