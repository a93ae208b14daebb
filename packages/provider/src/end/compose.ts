import {
  cleanTree,
  describeCommittedLinks,
  describeStrayChanges,
  findStrayChanges,
  obstacle,
  readHistory,
  rewriteHistory,
  type Survey,
} from '@coppice/capture';
import { listNames, printable, shellWord } from '@coppice/core';
import { diffTrees, findCheckouts, isAncestor, type TreeChange, writeCommit } from '@coppice/git';
import { branchInUse, type DeliveryRecord, findUnreachable, type Run } from '@coppice/store';

/** The commits that the branch is to have. No ref reaches them yet. */
export interface Delivery {
  commit: string;
  baseCommit: string;
  /** What the record keeps in place of `baseCommit`, which may be on no branch. */
  recorded: Pick<DeliveryRecord, 'baseCommit' | 'takenIn' | 'joinedBase' | 'pushedSidecars'>;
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
  const commit = autoCommitted
    ? await writeCommit(git, { tree: files.tree, parents: [parent], message }, committer)
    : parent;
  if (history.upstream.length > 0) {
    const stray = await findStrayChanges(run.clone, git, { branch: run.branch, baseCommit, commit });
    // The history's own warning covers a baseline that was squashed.
    run.warnings.push(...describeStrayChanges(run.branch, { ...stray, folded: [] }));
  }
  return {
    commit,
    baseCommit,
    recorded: {
      baseCommit: replaced.get(history.recordedBase) ?? history.recordedBase,
      takenIn: history.takenIn,
      joinedBase: history.takenIn.length > 0 ? baseCommit : undefined,
      pushedSidecars:
        published.length > 0 ? { id: record.id, sidecars: record.sidecars, blocks: record.blocks } : undefined,
    },
    baseline: history.baseline && (replaced.get(history.baseline) ?? history.baseline),
    autoCommitted,
    changes,
    rewrittenTip: replaced.size > 0 ? tip : null,
    trackedSidecars: files?.removed ?? [],
  };
}

/** The commit that the delivery builds on, and whether the worktree's files belong on top of it. */
async function chooseTip(run: Run, survey: Survey): Promise<{ tip: string; withFiles: boolean }> {
  const { clone, branch, warnings } = run;
  const { git, head, headBranch, tip, dirty } = survey;
  const name = printable(shellWord(branch));
  if (!head)
    throw obstacle('The run left HEAD on a branch that has no commit.', `Switch back with \`git switch ${name}\`.`);
  if (headBranch === branch) return { tip: head, withFiles: true };

  const [checkout] = await findCheckouts(clone.git, clone.commonDir, branch);
  if (checkout) throw branchInUse(branch, checkout);
  const where = headBranch ? `on the branch ${printable(headBranch)}` : 'on a detached HEAD';
  if (tip === undefined || (await isAncestor(git, tip, head))) {
    if (head !== tip || dirty) warnings.push(`The run ended ${where}. Its work was delivered on ${printable(branch)}.`);
    return { tip: head, withFiles: true };
  }
  if (!dirty && (await findUnreachable(git, [head])).length === 0) {
    warnings.push(
      `The run ended ${where} at ${head.slice(0, 10)}. What it committed there is not on ${printable(branch)}.`,
    );
    return { tip, withFiles: false };
  }
  throw obstacle(
    `The run ended ${where}, with work that does not continue ${printable(branch)}.`,
    `Commit that work to a branch of its own, or make it this one with \`git switch -C ${name}\`.`,
  );
}
