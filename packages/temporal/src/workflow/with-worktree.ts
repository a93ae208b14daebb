import { log } from '@temporalio/workflow';
import type { Delivery, StepResult, WorktreeOptions } from '../common/types.ts';
import { type RemoteWorktree, runBody } from './body.ts';
import { checkCommand, checkWorktreeOptions, demand } from './checks.ts';
import { MovingRun } from './moving-run.ts';
import { withLatestOutput } from './payloads.ts';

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
    const delivery = await run.finish();
    return { ...delivery, warnings: [...run.warnings, ...delivery.warnings], value, moves: run.moves };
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
  const { steps, ...others } = options;
  for (const command of steps) checkCommand(command);
  return withWorktree(others, async ({ step }) => {
    const results: StepResult[] = [];
    for (const command of steps) results.push(await step(command));
    return withLatestOutput(results);
  });
}
