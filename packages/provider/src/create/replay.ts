import { describeSpecialFiles, listUnreplayed, makeBaseline, type Replay } from '@coppice/capture';
import { allOf, printable } from '@coppice/core';
import { type CreateRequest, makeScratch, type Run, reportStep } from '@coppice/store';
import { describeContinued, type Plan } from './plan.ts';

/** Captures the source's uncommitted work if the plan says so, and otherwise warns of what stays behind. */
export async function replaySource(request: CreateRequest, run: Run, plan: Plan): Promise<Replay> {
  const { source, options } = request;
  if (!plan.replay || !source.top) return skipReplay(request, run, plan.isNewBranch ? undefined : 'branch');
  reportStep(options, 'replay', 'Capturing uncommitted work');
  const making = makeBaseline(request, () => makeScratch(run), plan);
  const [special, replay] = await allOf([describeSpecialFiles(request, making), making]);
  run.warnings.push(...replay.warnings, ...special);
  return replay;
}

export async function skipReplay(request: CreateRequest, run: Run, existing?: 'branch' | 'worktree'): Promise<Replay> {
  const { source, options } = request;
  const unreplayed = source.top === run.record.path ? [] : await listUnreplayed(request);
  const sourceDirty = unreplayed?.length !== 0;
  const continued = existing && describeContinued(run, existing);
  if (continued && sourceDirty && options.replay !== false)
    run.warnings.push(`${continued}, so your uncommitted work was not replayed.`);
  if (continued && options.from !== undefined)
    run.warnings.push(`${continued}, not started from ${printable(options.from)}.`);
  return {
    baseline: null,
    tree: run.record.startCommit,
    changes: [],
    untrackedCount: 0,
    sourceDirty,
    unreplayed,
    hasGitlinks: false,
    submoduleBaselines: new Map(),
    warnings: [],
  };
}
