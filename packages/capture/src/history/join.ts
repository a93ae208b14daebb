// When a branch merges main on top of a baseline, no commit has both without the run's work. One is made here, on no
// branch. It has the same id each time, so no record needs to name it, and it may be collected.

import { withTemporaryFolder } from '@coppice/core';
import {
  diffTrees,
  editTree,
  findIndependent,
  findMergeBase,
  type Git,
  isAncestor,
  listCommits,
  mergeTrees,
  readLatestDate,
  SCRATCH_COMMITTER,
  writeCommit,
  writeEmptyTree,
} from '@coppice/git';

export interface Joined {
  commit: string;
  /** False if the commits conflict where the run's own work is too, so that some of theirs may pass for the run's. */
  isExact: boolean;
}

/** A commit with all that `base` and `others` have: one of them if possible. `tip` is the branch that merged them. */
export async function joinCommits(git: Git, base: string, others: readonly string[], tip: string): Promise<Joined> {
  const [first = base, ...rest] = await findIndependent(git, [base, ...others]);
  let joined = { commit: first, isExact: true };
  for (const other of rest) {
    const { commit, isExact } = await joinTwo(git, joined.commit, other, tip);
    joined = { commit, isExact: isExact && joined.isExact };
  }
  return joined;
}

async function joinTwo(git: Git, base: string, other: string, tip: string): Promise<Joined> {
  const fork = (await findMergeBase(git, base, other)) ?? (await writeEmptyCommit(git));
  const merged = await mergeTrees(git, { base: fork, ours: base, theirs: other });
  const { tree, isExact } = merged.clean
    ? { tree: merged.tree, isExact: true }
    : await settleAsTheBranchDid(git, { base, other, tip }, merged);
  // Git walks history by date, so this must not be older than its parents.
  const date = `@${await readLatestDate(git, [base, other])} +0000`;
  const committer = { ...SCRATCH_COMMITTER, env: { ...SCRATCH_COMMITTER.env, GIT_COMMITTER_DATE: date } };
  const content = { tree, parents: [base, other], message: 'The base, with what was merged in\n' };
  return { commit: await writeCommit(git, { ...content, author: { GIT_AUTHOR_DATE: date } }, committer), isExact };
}

/** A conflicting file is taken from the branch's own merge, less the work that the branch had done by then. */
async function settleAsTheBranchDid(
  git: Git,
  { base, other, tip }: Record<'base' | 'other' | 'tip', string>,
  merged: { tree: string; conflicts: string[] },
): Promise<{ tree: string; isExact: boolean }> {
  const nodes = await listCommits(git, [tip, '--not', base, other]);
  const merge = nodes.find(({ parents }) => parents.length === 2 && parents.includes(other));
  const before = merge?.parents.find((parent) => parent !== other);
  let settled = { tree: other, conflicts: merged.conflicts };
  if (merge && before && !(await isAncestor(git, other, before))) {
    const shared = await findMergeBase(git, before, other);
    const earlier = await joinCommits(git, base, shared ? [shared] : [], before);
    settled = await mergeTrees(git, { base: before, ours: merge.commit, theirs: earlier.commit });
  }
  const unsettled = merged.conflicts.filter((path) => settled.conflicts.includes(path));
  const edits = [
    ...(await diffTrees(git, merged.tree, settled.tree)).filter(
      ({ path }) => merged.conflicts.includes(path) && !unsettled.includes(path),
    ),
    ...(await diffTrees(git, merged.tree, other)).filter(({ path }) => unsettled.includes(path)),
  ];
  const tree = await withTemporaryFolder((scratch) => editTree(git, merged.tree, edits, scratch));
  return { tree, isExact: unsettled.length === 0 };
}

/** Stands in for the merge base of histories that have none. */
async function writeEmptyCommit(git: Git): Promise<string> {
  return writeCommit(git, { tree: await writeEmptyTree(git), parents: [], message: 'empty' }, SCRATCH_COMMITTER);
}
