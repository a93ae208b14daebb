// Changes that look like a run's work and are not. `git reset --soft main` and a commit keep the run's files as they
// were, so that commit undoes what main has gained since the run began, and holds the baseline too.
import { count, listNames, printable, shellWord } from '@coppice/core';
import {
  branchRef,
  type CommitNode,
  diffTrees,
  findMergeBase,
  type Git,
  hasObject,
  listChangers,
  listCommits,
  mergeTrees,
  type ReflogEntry,
  readCommit,
  readReflog,
  withoutLazyFetch,
} from '@coppice/git';
import { type BranchWork, type Clone, deliveryRecords, worktreeRecords } from '@coppice/store';
import { findBaselines } from './base.ts';
import { isAncestorIfPresent } from './taken-in.ts';

export interface StrayChanges {
  /** Files in which the work takes back what others committed after the run began. */
  undone: string[];
  /** Those commits, newest first. */
  undoneCommits: string[];
  /** Files in which the work holds the user's uncommitted work, from a baseline that was squashed into it. */
  folded: string[];
}

type Work = Omit<BranchWork, 'warnings'>;

/** How many of the others' commits are tried one by one. All of them are also tried together. */
const MOST_COMMITS = 20;
/** Entries of a branch's log after which the files followed the branch, so that the run saw what it then changed. */
const FILES_FOLLOWED = /: Fast-forward$|^[^:]*\(finish\):/;

/**
 * Takes what `findWork` returns. A `git revert`, or an undoing in a commit that follows a merge or rebase, is meant
 * and is not reported. Writes objects and nothing else.
 */
export async function findStrayChanges(clone: Clone, git: Git, work: Work): Promise<StrayChanges> {
  const live = worktreeRecords.read(clone, work.branch);
  const delivered = live?.madeBranch ? undefined : deliveryRecords.read(clone, work.branch);
  const start = delivered?.startCommit ?? live?.startCommit;
  const baseline = live?.baseline ?? delivered?.baseline;
  const lost = delivered?.baselineMixedIn ? delivered.lostBaseline : undefined;
  const isOnFirstBase =
    work.baseCommit === start || (work.baseCommit === baseline && (await readParent(git, baseline)) === start);
  const baselines = [baseline, lost].flatMap((commit) => (commit && commit !== work.baseCommit ? commit : []));
  if (isOnFirstBase && baselines.length === 0) return { undone: [], undoneCommits: [], folded: [] };

  const paths = (await diffTrees(git, work.baseCommit, work.commit)).map(({ path }) => path);
  const folded: string[] = [];
  for (const commit of baselines) folded.push(...(await findFolded(git, work, commit, paths)));
  return { ...(await findUndone(git, work, start, paths)), folded: [...new Set(folded)] };
}

/** One sentence for each kind that was found. */
export function describeStrayChanges(branch: string, { undone, undoneCommits, folded }: StrayChanges): string[] {
  const name = printable(shellWord(branch));
  const commits = `${count(undoneCommits.length, 'commit')} (${listNames(undoneCommits.map((oid) => oid.slice(0, 10)))})`;
  return [
    undone.length > 0 &&
      `${name} undoes ${commits} that its run did not make, in ${listNames(undone)}. A squash onto a branch that has moved does that.`,
    folded.length > 0 && `${name} has your uncommitted work squashed into its own commits, in ${listNames(folded)}.`,
  ].flatMap((sentence) => sentence || []);
}

async function findUndone(
  git: Git,
  { branch, baseCommit, commit }: Work,
  recordedStart: string | undefined,
  paths: readonly string[],
): Promise<Omit<StrayChanges, 'folded'>> {
  const log = await readReflog(git, branchRef(branch));
  const start = recordedStart ?? log.at(-1)?.commit;
  const undone = new Set<string>();
  const undoneCommits = new Set<string>();
  const canTell = start && paths.length > 0 && (await hasObject(withoutLazyFetch(git), start));
  for (const { joint, parent } of canTell ? listJoints(await listCommits(git, [commit, '--not', baseCommit])) : []) {
    const arrival = log.findIndex((entry) => entry.commit === parent);
    if (FILES_FOLLOWED.test(log[arrival]?.subject ?? '')) continue;
    const isBaseline = (await findBaselines(git, [parent, '--not', `${parent}^@`])).length > 0;
    const theirs = (isBaseline && (await readParent(git, parent))) || parent;
    const changers = await listChangers(git, start ?? theirs, theirs, paths);
    if (changers.length === 0 || /^This reverts commit /m.test((await readCommit(git, joint)).message)) continue;

    const found = new Set<string>();
    for (const changer of new Set([...changers.slice(0, MOST_COMMITS), ...changers.slice(-1)])) {
      const base = await readParent(git, changer);
      if (!base) continue;
      const lackedBy = (ours: string): Promise<string[]> => findLacking(git, { base, ours, theirs }, log, arrival);
      const atJoint = await lackedBy(joint);
      const atTip = joint === commit || atJoint.length === 0 ? atJoint : await lackedBy(commit);
      for (const path of atJoint) if (atTip.includes(path) && paths.includes(path)) found.add(path);
    }
    for (const path of found) undone.add(path);
    if (found.size > 0)
      for (const oid of await listChangers(git, start ?? theirs, theirs, [...found])) undoneCommits.add(oid);
  }
  return { undone: [...undone].sort(), undoneCommits: [...undoneCommits] };
}

/** Where the branch's own commits sit on others' commits. */
function listJoints(nodes: readonly CommitNode[]): { joint: string; parent: string }[] {
  const own = new Set(nodes.map(({ commit }) => commit));
  return nodes.flatMap(({ commit, parents }) =>
    parents.filter((parent) => !own.has(parent)).map((parent) => ({ joint: commit, parent })),
  );
}

/** The files in which `ours` lacks `base..theirs`. `log[arrival]` is how the branch came to `theirs`, if it ever did. */
async function findLacking(
  git: Git,
  sides: Record<'base' | 'ours' | 'theirs', string>,
  log: readonly ReflogEntry[],
  arrival: number,
): Promise<string[]> {
  const { clean, conflicts } = await tryChange(git, sides);
  const beforeReset = log[arrival]?.subject.startsWith('reset:') && log[arrival + 1]?.commit;
  if (!beforeReset || conflicts.length === 0) return clean;
  // Both changed the same lines. The run overwrote theirs unseen if its file dates from before the reset.
  if (await isAncestorIfPresent(git, sides.theirs, beforeReset)) return clean;
  const rewritten = (await diffTrees(git, beforeReset, sides.ours)).map(({ path }) => path);
  const moved = (
    await diffTrees(git, (await findMergeBase(git, beforeReset, sides.theirs)) ?? sides.base, sides.theirs)
  ).map(({ path }) => path);
  return [...clean, ...conflicts.filter((path) => !rewritten.includes(path) && moved.includes(path))];
}

/** The files of `paths` in which the work has the baseline's change and its base does not. */
async function findFolded(git: Git, work: Work, baseline: string, paths: readonly string[]): Promise<string[]> {
  // Once git has collected the baseline, any file may hold it.
  if (!(await hasObject(withoutLazyFetch(git), baseline))) return [...paths];
  const parent = await readParent(git, baseline);
  if (!parent || (await isAncestorIfPresent(git, baseline, work.baseCommit))) return [];
  if ((await findBaselines(git, [work.baseCommit, '--not', parent])).length > 0) return [];
  const lacking = await tryChange(git, { base: parent, ours: work.baseCommit, theirs: baseline });
  const held = await tryChange(git, { base: baseline, ours: work.commit, theirs: parent });
  return paths.filter((path) =>
    held.clean.includes(path)
      ? lacking.clean.includes(path) || lacking.conflicts.includes(path)
      : held.conflicts.includes(path) && lacking.clean.includes(path),
  );
}

/** The files of `ours` that `base..theirs` would change without a conflict, and those where it conflicts. */
async function tryChange(
  git: Git,
  sides: Record<'base' | 'ours' | 'theirs', string>,
): Promise<{ clean: string[]; conflicts: string[] }> {
  const { tree, conflicts } = await mergeTrees(git, sides);
  const changed = (await diffTrees(git, sides.ours, tree)).map(({ path }) => path);
  return { clean: changed.filter((path) => !conflicts.includes(path)), conflicts };
}

async function readParent(git: Git, commit: string): Promise<string | undefined> {
  return (await readCommit(git, commit)).parents[0];
}
