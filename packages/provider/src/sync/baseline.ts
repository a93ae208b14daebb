// Today's baseline: the user's uncommitted work, on the commit that a branch is moved onto.
import { gitAt, makeBaseline } from '@coppice/capture';
import { CoppiceError, listNames, printable } from '@coppice/core';
import { diffTrees, type Git, mergeTrees, readCommit } from '@coppice/git';
import {
  type CreateRequest,
  type Hold,
  makeScratch,
  reportStep,
  setSavedRef,
  submoduleBaselineRef,
} from '@coppice/store';
import { withAttempts } from '../create/attempts.ts';
import type { Subject } from './subject.ts';

export interface NewBaseline {
  commit: string;
  paths: string[];
  /** The commits of uncommitted work in submodules, by their git directories. */
  inSubmodules: ReadonlyMap<string, string>;
}

/** Undefined if there is no uncommitted work, or if it must be left out. `onto` is what people call `start`. */
export async function makeNewBaseline(
  request: CreateRequest,
  hold: Hold,
  subject: Subject,
  { start, onto }: { start: string; onto: string },
): Promise<NewBaseline | undefined> {
  if (!request.source.top) return undefined;
  const { git } = hold.clone;
  reportStep(request.options, 'replay', 'Capturing uncommitted work');
  const replay = await withAttempts(
    request,
    hold,
    () => {},
    (attempt) => makeBaseline(attempt.request, () => makeScratch(hold), { start }),
  ).catch((error: unknown) => {
    throw explainFailure(error, request, start, onto);
  });
  if (!replay.baseline) return undefined;
  const absorbed = await findAbsorbed(git, subject, start, replay.baseline);
  if (absorbed.length > 0) {
    hold.warnings.push(
      `Your uncommitted work already has the run's changes to ${listNames(absorbed)}, as after an apply. ` +
        'It was left out, so that those stay on the branch as its own work.',
    );
    return undefined;
  }
  hold.warnings.push(...replay.warnings);
  const { baseline: old, baseCommit } = subject;
  const same = old === baseCommit && (await readCommit(git, old));
  const isSame = same && same.parents.join() === start && (await diffTrees(git, old, replay.baseline)).length === 0;
  const paths = replay.changes.map(({ path }) => path);
  return { commit: isSame ? old : replay.baseline, paths, inSubmodules: replay.submoduleBaselines };
}

/** The baseline's gitlinks name commits that only these refs keep alive. */
export async function pinSubmodules({ clone, branch, runId }: Hold, { inSubmodules }: NewBaseline): Promise<void> {
  for (const [gitDir, commit] of inSubmodules)
    await setSavedRef(gitAt(clone.git, gitDir), branch, submoduleBaselineRef(branch, runId), commit);
}

/** The files in which the run's work would shrink on top of `baseline`, because that has some of it. */
async function findAbsorbed(git: Git, subject: Subject, start: string, baseline: string): Promise<string[]> {
  const absorbed = new Set<string>();
  for (const theirs of new Set([subject.tip, subject.checkout?.state.files ?? subject.tip])) {
    const without = await mergeTrees(git, { base: subject.baseCommit, ours: start, theirs });
    const onTop = await mergeTrees(git, { base: subject.baseCommit, ours: baseline, theirs });
    const left = await mergeTrees(git, { base: baseline, ours: start, theirs: onTop.tree });
    const conflicts = new Set([without, onTop, left].flatMap((merge) => merge.conflicts));
    for (const { path } of await diffTrees(git, without.tree, left.tree)) if (!conflicts.has(path)) absorbed.add(path);
  }
  return [...absorbed];
}

/** A create's words for this name flags that a sync does not have. */
function explainFailure(error: unknown, { head, branch }: CreateRequest, start: string, onto: string): unknown {
  if (!(error instanceof CoppiceError) || error.code !== 'REPLAY_FAILED' || start === head || !error.files?.length)
    return error;
  const { files } = error;
  const message = `Your uncommitted work cannot be put on ${printable(onto)}, because of ${listNames(files)}. Nothing was changed.`;
  return new CoppiceError('REPLAY_FAILED', message, {
    hint: 'Leave it out with --no-replay.',
    files,
    branch,
    cause: error,
  });
}
