import { cleanTree, describeCommittedLinks, readHistory, rewriteHistory, type Survey } from '@coppice/capture';
import { listNames } from '@coppice/core';
import { diffTrees, type TreeChange, writeCommit } from '@coppice/git';
import type { Run } from '@coppice/store';
import { chooseTip } from './choose-tip.ts';

/** The commits that the branch is to have. No ref reaches them yet. */
export interface Delivery {
  commit: string;
  baseCommit: string;
  baseline: string | null;
  autoCommitted: boolean;
  changes: TreeChange[];
  /** The run's own tip, if its commits were rewritten. */
  rewrittenTip: string | null;
  /** Sidecars that the run had staged or committed. */
  trackedSidecars: string[];
}

export async function composeDelivery(run: Run, survey: Survey, message: string): Promise<Delivery> {
  const { record } = run;
  const { git, scratch, committer } = survey;
  const { tip, withFiles } = await chooseTip(run, survey);
  const history = await readHistory(run, survey, tip, withFiles ? survey.tree : tip);
  const cleaner = { git, record, scratch, upstream: history.upstream };
  const { tip: parent, replaced, published } = await rewriteHistory(cleaner, tip, history.own, committer);
  if (published.length > 0) {
    run.warnings.push(
      `Commits that the run pushed hold the engine's text, so they were not rewritten and it stays in their history: ${listNames(published)}.`,
    );
  }

  const files = withFiles && (survey.dirty || parent !== tip) ? await cleanTree(cleaner, survey.tree) : undefined;
  const changesFrom = async (commit: string): Promise<TreeChange[]> =>
    files && commit === record.initialCommit ? files.changes : diffTrees(git, commit, files?.tree ?? parent);
  const autoCommitted = files !== undefined && (await changesFrom(parent)).length > 0;
  const baseCommit = replaced.get(history.baseCommit) ?? history.baseCommit;
  const changes = await changesFrom(baseCommit);
  run.warnings.push(...(await describeCommittedLinks(record, survey, changes)));
  return {
    commit: autoCommitted
      ? await writeCommit(git, { tree: files.tree, parents: [parent], message }, committer)
      : parent,
    baseCommit,
    baseline: history.baseline && (replaced.get(history.baseline) ?? history.baseline),
    autoCommitted,
    changes,
    rewrittenTip: replaced.size > 0 ? tip : null,
    trackedSidecars: files?.removed ?? [],
  };
}
