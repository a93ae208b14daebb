import { log } from '@temporalio/workflow';
import type { Delivery, StepOptions, StepResult, WorktreeOptions } from '../common/types.ts';
import { checkCommand, checkStep, checkWorktreeOptions, demand } from './checks.ts';
import { MovingRun } from './moving-run.ts';
import { withLatestOutput } from './payloads.ts';
import { failure } from './policy.ts';

export interface RemoteWorktree {
  /** Runs a program with no shell, and resolves once its files are checkpointed on the remote. Steps take turns. */
  step(command: readonly string[], options?: StepOptions): Promise<StepResult>;
}

/** Temporal gives each workflow its own copy of a module's variables. */
let isOpen = false;

/** Gives `body` a worktree on some worker. However it ends, the finished steps are delivered to the remote's branch. */
export async function withWorktree<T>(
  options: WorktreeOptions,
  body: (worktree: RemoteWorktree) => Promise<T>,
): Promise<Delivery & { value: T; moves: number }> {
  checkWorktreeOptions(options);
  demand(!isOpen, 'This workflow has its worktree open already.', 'Start a child workflow for another branch.');
  isOpen = true;
  const run = new MovingRun(options);
  try {
    await run.open();
    const value = await runBody(run, body).catch(async (error: unknown) => {
      await run.finish().catch((also) => log.warn('The finished steps were not delivered', { reason: String(also) }));
      throw error;
    });
    return { ...(await run.finish()), value, moves: run.moves };
  } finally {
    await run.close();
    isOpen = false;
  }
}

/** A workflow that runs commands one after another. */
export async function runSteps(
  options: WorktreeOptions & { steps: string[][] },
): Promise<Delivery & { value: StepResult[]; moves: number }> {
  demand(Array.isArray(options?.steps), 'steps must be a list of commands.', "Give one such as [['npm', 'test']].");
  for (const command of options.steps) checkCommand(command);
  return withWorktree(options, async ({ step }) => {
    const results: StepResult[] = [];
    for (const command of options.steps) results.push(await step(command));
    return withLatestOutput(results);
  });
}

/** Ends only once no step is under way, even one that `body` did not wait for. */
async function runBody<T>(run: MovingRun, body: (worktree: RemoteWorktree) => Promise<T>): Promise<T> {
  let turn: Promise<unknown> = Promise.resolve();
  let hasEnded = false;
  const step = async (command: readonly string[], options: StepOptions = {}): Promise<StepResult> => {
    checkStep(command, options);
    const result = turn.then(() => {
      if (hasEnded) throw failure('WORKTREE_ENDED', 'The run has ended.', 'Await each step inside withWorktree().');
      return run.step(command, options);
    });
    // The caller gets the failure. The next step only waits for this one.
    turn = result.catch(() => {});
    return result;
  };
  try {
    return await body({ step });
  } finally {
    hasEnded = true;
    await turn;
  }
}
