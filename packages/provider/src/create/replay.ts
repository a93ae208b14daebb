import {
  describeSpecialFiles,
  findUnlistedSpecialFiles,
  isSourceDirty,
  makeBaseline,
  type Replay,
} from '@coppice/capture';
import { allOf, printable } from '@coppice/core';
import { type CreateRequest, makeScratch, type Run, reportStep } from '@coppice/store';
import type { Plan } from './plan.ts';

/** Captures the source's uncommitted work if the plan says so, and otherwise warns of what stays behind. */
export async function replaySource(request: CreateRequest, run: Run, plan: Plan): Promise<Replay> {
  const { source, options } = request;
  if (!plan.replay || !source.top) return skipReplay(request, run, plan.isNewBranch ? undefined : 'branch');
  reportStep(options, 'replay', 'Capturing uncommitted work');
  const [replay, unlisted] = await allOf([
    makeBaseline(request, plan.start, () => makeScratch(run), plan.guess),
    findUnlistedSpecialFiles(request),
  ]);
  run.warnings.push(...replay.warnings, ...describeSpecialFiles([...(replay.special ?? []), ...unlisted]));
  return replay;
}

export async function skipReplay(
  { source, config, options }: CreateRequest,
  run: Run,
  existing: 'branch' | 'worktree' | undefined,
): Promise<Replay> {
  const sourceDirty = source.top !== run.record.path && (await isSourceDirty(source, config));
  const continued = `The ${existing} for ${printable(run.branch)} exists and is continued as it is`;
  if (existing && sourceDirty && options.replay !== false)
    run.warnings.push(`${continued}, so your uncommitted work was not replayed.`);
  if (existing && options.from !== undefined)
    run.warnings.push(`${continued}, not started from ${printable(options.from)}.`);
  return {
    baseline: null,
    tree: run.record.startCommit,
    changes: [],
    untrackedCount: 0,
    sourceDirty,
    hasGitlinks: false,
    submoduleBaselines: new Map(),
    warnings: [],
  };
}
