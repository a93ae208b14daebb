import { setTimeout as sleep } from 'node:timers/promises';
import { takeCheckpoint } from '@coppice/capture';
import { invalidArgument, LONGEST_TIMER_MS, messageOf, parseDuration } from '@coppice/core';
import type { CommandRunner } from '@coppice/runtime';
import { type Duration, type Found, locateWorktree, type Run, worktreeRecords } from '@coppice/store';

const SHORTEST_MS = 100;

/** `pushCheckpoint` takes one and pushes it. That is a higher layer's job, which sets it for the commands that it starts. */
export type TimedRun = Found & Pick<Run, 'warnings'> & { pushCheckpoint?: (found: Found) => Promise<unknown> };

export function parseInterval(every: Duration | undefined): number | undefined {
  const milliseconds =
    every === undefined ? undefined : Math.min(parseDuration(every, 'checkpoint-every'), LONGEST_TIMER_MS);
  if (milliseconds === undefined || milliseconds >= SHORTEST_MS) return milliseconds;
  throw invalidArgument(`checkpoint-every must be at least ${SHORTEST_MS}ms.`, 'Give it as in --checkpoint-every 5m.');
}

/** Has the runner take checkpoints for as long as any of its commands runs. The last command waits for one under way. */
export function withTimedCheckpoints(run: TimedRun, runner: CommandRunner): CommandRunner {
  const { checkpointEveryMs } = run.record;
  if (checkpointEveryMs === undefined) return runner;
  let commands = 0;
  let timer = { stopper: new AbortController(), done: Promise.resolve() };
  const repeat = async (signal: AbortSignal): Promise<void> => {
    while (await sleep(checkpointEveryMs, true, { signal }).catch(() => false)) await checkpointOrWarn(run);
  };
  return {
    ...runner,
    async exec(command) {
      if (commands++ === 0) {
        const stopper = new AbortController();
        timer = { stopper, done: repeat(stopper.signal) };
      }
      try {
        return await runner.exec(command);
      } finally {
        if (--commands === 0) {
          timer.stopper.abort();
          await timer.done;
        }
      }
    },
  };
}

async function checkpointOrWarn(run: TimedRun): Promise<void> {
  const { clone } = run;
  try {
    // Another process may have written a sidecar, or ended the run.
    const record = worktreeRecords.read(clone, run.record.branch);
    if (record?.runId !== run.record.runId || record.phase !== 'ready' || record.restoring || record.syncing) return;
    const place = locateWorktree(clone, record);
    if (place.kind !== 'present') return;
    if (record.checkpointPush && run.pushCheckpoint) await run.pushCheckpoint({ clone, record });
    else await takeCheckpoint({ clone, record }, place, { reason: 'interval' });
  } catch (error) {
    const warning = `A timed checkpoint failed: ${messageOf(error)}`;
    clone.context.logger.warn({ runId: run.record.runId }, warning);
    if (!run.warnings.some((one) => one.startsWith('A timed checkpoint failed'))) run.warnings.push(warning);
  }
}
