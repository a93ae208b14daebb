// The branch that is to be synced, as it is under the lease.
import {
  cleanTree,
  describeStrayChanges,
  findObstacle,
  findStrayChanges,
  findWork,
  readHistory,
  type StrayChanges,
  surveyWorktree,
  withPrivateIndex,
} from '@coppice/capture';
import { CoppiceError, listNames, printable, shellWord } from '@coppice/core';
import { type Committer, committerFor, diffTrees, writeTree } from '@coppice/git';
import {
  type CheckoutState,
  type CreateRequest,
  deliveryRecords,
  type Hold,
  type PresentWorktree,
} from '@coppice/store';
import { isOwnBranch, refuseCheckedOut } from '../branches/delivered.ts';

export interface Subject {
  tip: string;
  /** `baseCommit..tip` is the run's work. */
  baseCommit: string;
  baseline: string | null;
  /** The recorded start and target. */
  startCommit: string | undefined;
  target: string | null;
  /** False for a branch of the user's that a run continued. Its earlier commits are moved too. */
  madeBranch: boolean;
  committer: Committer;
  stray: StrayChanges;
  checkout?: CheckoutToSync;
}

export interface CheckoutToSync {
  worktree: PresentWorktree;
  state: CheckoutState;
  /** Whether the files or the index differ from the tip. */
  isDirty: boolean;
  /** What is in the folder and in no tree. */
  leftOut: string[];
  /** Takes the sidecars out of a tree. */
  clean(tree: string): Promise<string>;
}

/** Undefined if it is not a delivered branch. */
export async function readDelivered(
  hold: Hold,
  { source, gitConfig, options }: CreateRequest,
  tip: string,
): Promise<Subject | undefined> {
  const { clone, branch } = hold;
  const delivered = deliveryRecords.read(clone, branch);
  if (!delivered) return undefined;
  await refuseCheckedOut(hold);
  const work = await findWork(source, branch, options, 'refuse');
  const stray = await findStrayChanges(clone, clone.git, work);
  hold.warnings.push(...work.warnings, ...describeStrayChanges(branch, stray));
  const { baseline, startCommit, target } = delivered;
  const madeBranch = await isOwnBranch(clone, delivered, tip);
  const committer = committerFor(source.git, gitConfig);
  return { tip, baseCommit: work.baseCommit, baseline, startCommit, target, madeBranch, committer, stray };
}

export async function readReleased(worktree: PresentWorktree, signal: AbortSignal | undefined): Promise<Subject> {
  const { run, gitDir } = worktree;
  const { clone, branch, record } = run;
  const survey = await surveyWorktree(worktree, { message: 'Work so far\n', sign: true, signal });
  const { git, scratch, tip, committer } = survey;
  const obstacle = findObstacle({ ...survey, nestedRepositories: [], submoduleWork: [] });
  if (obstacle) throw notReady(worktree, obstacle.message, obstacle.hint);
  if (!tip || survey.headBranch !== branch)
    throw notReady(worktree, 'It is not on its branch.', `Run \`git switch ${printable(shellWord(branch))}\` there.`);

  const { baseCommit, baseline, upstream } = await readHistory(run, survey, tip, survey.tree);
  const stray = await findStrayChanges(clone, git, { branch, baseCommit, commit: tip });
  if (stray.folded.length > 0) {
    // Only a delivery's record can remember that, which keeps a push from publishing it.
    throw mustFinalize(
      branch,
      `Its run squashed your uncommitted work into its own commits, in ${listNames(stray.folded)}.`,
    );
  }
  run.warnings.push(...describeStrayChanges(branch, stray));
  const cleaner = { git, record, scratch, upstream };
  const files = await cleanTree(cleaner, survey.tree);
  const index = await writeTree(await withPrivateIndex({ git, gitDir, prefix: '' }, scratch));
  const changes = [...(await diffTrees(git, tip, files.tree)), ...(await diffTrees(git, tip, index))];
  const checkout: CheckoutToSync = {
    worktree,
    state: { commit: tip, index, files: files.tree },
    isDirty: changes.length > 0,
    leftOut: [...survey.leftOut, ...survey.nestedRepositories, ...files.removed],
    clean: async (tree) => (await cleanTree(cleaner, tree)).tree,
  };
  const delivered = deliveryRecords.read(clone, branch);
  const earlier = !record.madeBranch && delivered?.baseCommit === record.baseCommit ? delivered : undefined;
  const madeBranch = record.madeBranch || (earlier?.madeBranch ?? false);
  const startCommit = earlier?.startCommit ?? record.startCommit;
  return { tip, baseCommit, baseline, startCommit, target: record.target, madeBranch, committer, stray, checkout };
}

export function mustFinalize(branch: string, cause: string): CoppiceError {
  const name = printable(shellWord(branch));
  return new CoppiceError(
    'SYNC_FAILED',
    `The worktree for ${printable(branch)} cannot be synced. ${cause} Nothing was changed.`,
    {
      hint: `Deliver it with \`coppice finalize ${name}\`. Then \`coppice sync ${name}\` moves the branch.`,
      branch,
    },
  );
}

function notReady({ run: { branch, record } }: PresentWorktree, cause: string, wayOut: string): CoppiceError {
  return new CoppiceError('SYNC_FAILED', `The worktree for ${printable(branch)} is not ready to sync. ${cause}`, {
    hint: `It is at ${printable(record.path)}. ${wayOut} Then sync again.`,
    branch,
    path: record.path,
  });
}
