import { allOf, printable } from '@coppice/core';
import { reportStep } from '../context.ts';
import { makeScratch, type Run } from '../run/hold.ts';
import { makeBaseline, type Replay } from '../snapshot/baseline.ts';
import { isSourceDirty } from '../snapshot/source-rules.ts';
import { describeSpecialFiles, findUnlistedSpecialFiles } from '../snapshot/special-files.ts';
import type { Plan } from './plan.ts';
import type { Request } from './request.ts';

/** Captures the source's uncommitted work if the plan says so, and otherwise warns of what stays behind. */
export async function replaySource(request: Request, run: Run, plan: Plan): Promise<Replay> {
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
  { source, config, options }: Request,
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
