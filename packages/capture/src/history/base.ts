// A run's base is the commit that has everything but the run's work, so that `base..tip` is that work.
//   1. If the branch has only grown, the recorded base holds. A merged-in commit that contains it replaces it.
//   2. If the branch was rebased, the base is the new copy of the recorded one, or of the baseline.
//   3. If the run dropped the baseline, the base is the commit below that, provided that none of its files came back.
//   4. Otherwise it is a merge base.
// The steps go from most to least exact. The last may show too much, but hides no work.
// While a run ends, its worktree's log tells which commits came from elsewhere. Afterwards only the target branch can.
import { hasCode } from '@coppice/core';
import {
  diffTrees,
  findByMessage,
  findEquivalent,
  findMergeBase,
  type Git,
  isAncestor,
  listRefs,
  readCommit,
} from '@coppice/git';
import type { DeliveryRecord, WorktreeRecord } from '@coppice/store';

export const BASELINE_TRAILER = 'Coppice-Baseline';

/** A run that still has its worktree. */
interface InWorktree {
  record: WorktreeRecord;
  /** The tree-ish that it ends with. */
  files: string;
  /** The newest commits that it took in from other branches. */
  upstream: readonly string[];
}

/** A branch that has no worktree. */
interface Delivered {
  delivered: Pick<DeliveryRecord, 'commit' | 'baseCommit' | 'target'> | undefined;
  /** Stands in for the target if that is unknown or gone. */
  head: string | null;
}

export interface Base {
  baseCommit: string;
  /** The baseline that is on the branch. Only looked for in a run that has its worktree. */
  baseline: string | null;
  /** Whether `baseCommit..tip` is known or likely to hold more than the run's work. */
  isMixed: boolean;
}

/** Undefined only for a branch without a worktree that shares no history with its target. */
export function findRunBase(git: Git, tip: string, run: InWorktree): Promise<Base>;
export function findRunBase(git: Git, tip: string, run: Delivered): Promise<Base | undefined>;
export async function findRunBase(git: Git, tip: string, run: InWorktree | Delivered): Promise<Base | undefined> {
  if ('delivered' in run) return (await followDelivery(git, tip, run)) ?? compareWithTarget(git, tip, run);
  const { baseCommit, baseline } = run.record;
  const recorded = (await isAncestor(git, baseCommit, tip)) ? baseCommit : await findRebased(git, run.record, tip);
  const exact = recorded ? await moveUp(git, recorded, run) : await findWithoutBaseline(git, tip, run);
  if (exact) return { ...exact, isMixed: false };
  const [carried = null] = baseline ? await findBaselines(git, [tip, '--not', `${baseline}^@`]) : [];
  return { baseCommit: (await findMergeBase(git, baseCommit, tip)) ?? baseCommit, baseline: carried, isMixed: true };
}

/** The baselines among `revisions`, newest first. */
export function findBaselines(git: Git, revisions: readonly string[]): Promise<string[]> {
  return findByMessage(git, `^${BASELINE_TRAILER}: [0-9a-z]*$`, revisions);
}

/** Whether `tip` has `older` in its history. False too if git has since collected that commit. */
export function isAncestorIfPresent(git: Git, older: string, tip: string): Promise<boolean> {
  return isAncestor(git, older, tip).catch((error: unknown) => {
    if (hasCode(error, 'GIT_FAILED')) return false;
    throw error;
  });
}

export type ExactBase = Omit<Base, 'isMixed'>;

/** Step 1 after a delivery. If the target was merged in on a baseline, no commit has both without the run's work. */
async function followDelivery(git: Git, tip: string, { delivered }: Delivered): Promise<Base | undefined> {
  if (!delivered || !(await isAncestorIfPresent(git, delivered.commit, tip))) return undefined;
  const { commit, baseCommit } = delivered;
  const target = tip !== commit && (await readTarget(git, delivered));
  const shared = target && (await findMergeBase(git, tip, target));
  const isRelated = async (other: string): Promise<boolean> =>
    (await isAncestorIfPresent(git, other, commit)) || isAncestorIfPresent(git, commit, other);
  const wasMergedIn = !!shared && !(await isRelated(shared));
  const movesUp = wasMergedIn && (await isAncestor(git, baseCommit, shared));
  return { baseCommit: movesUp ? shared : baseCommit, baseline: null, isMixed: wasMergedIn && !movesUp };
}

/** Steps 2 and 4 after a delivery. */
async function compareWithTarget(git: Git, tip: string, { delivered, head }: Delivered): Promise<Base | undefined> {
  const other = (await readTarget(git, delivered)) ?? head;
  if (!other) return undefined;
  const baseCommit = (await findBaselines(git, [tip, '--not', other]))[0] ?? (await findMergeBase(git, tip, other));
  return baseCommit ? { baseCommit, baseline: null, isMixed: false } : undefined;
}

async function readTarget(git: Git, delivered: Delivered['delivered']): Promise<string | undefined> {
  return delivered?.target ? (await listRefs(git, [delivered.target])).get(delivered.target) : undefined;
}

/** Steps 1 and 2. `recorded` is the recorded base, or its copy after a rebase. */
async function moveUp(git: Git, recorded: string, { record, upstream }: InWorktree): Promise<ExactBase | undefined> {
  const baseCommit = await findNewest(git, [recorded, ...upstream]);
  const recordedIsBaseline = record.baseline === record.baseCommit || recorded !== record.baseCommit;
  if (!baseCommit) return undefined;
  return { baseCommit, baseline: record.baseline && (recordedIsBaseline ? recorded : record.baseline) };
}

async function findRebased(git: Git, record: WorktreeRecord, tip: string): Promise<string | undefined> {
  const { baseCommit, baseline } = record;
  const same = await findEquivalent(git, baseCommit, tip);
  if (same || baseline !== baseCommit) return same;
  // A rebase can change the baseline's patch. An amend keeps the trailer too, and mixes in the run's work.
  const [withTrailer] = await findBaselines(git, [tip, '--not', `${baseline}^@`]);
  if (!withTrailer) return undefined;
  const [before, after] = await Promise.all([baseline, withTrailer].map((commit) => describeCommit(git, commit)));
  const wasMoved = before && after && before.parent !== after.parent;
  return wasMoved && after.paths.every((path) => before.paths.includes(path)) ? withTrailer : undefined;
}

/** Step 3, and a run that had no baseline and moved to another line of history. */
async function findWithoutBaseline(git: Git, tip: string, run: InWorktree): Promise<ExactBase | undefined> {
  const { record, files, upstream } = run;
  const { baseline } = record;
  if (!baseline) {
    const baseCommit = record.madeBranch && (await findNewest(git, upstream));
    return baseCommit ? { baseCommit, baseline } : undefined;
  }
  const dropped = baseline === record.baseCommit && (await describeCommit(git, baseline));
  const baseCommit = dropped && (await findNewest(git, [dropped.parent, ...upstream]));
  if (!dropped || !baseCommit || !(await isAncestor(git, baseCommit, tip))) return undefined;
  const changes = [...(await diffTrees(git, baseCommit, tip)), ...(await diffTrees(git, baseCommit, files))];
  return changes.some(({ path }) => dropped.paths.includes(path)) ? undefined : { baseCommit, baseline: null };
}

/** The one of `commits` that has all the others in its history. */
async function findNewest(git: Git, commits: readonly string[]): Promise<string | undefined> {
  for (const commit of commits) {
    const covers = await Promise.all(commits.map((other) => isAncestor(git, other, commit)));
    if (covers.every(Boolean)) return commit;
  }
  return undefined;
}

async function describeCommit(git: Git, commit: string): Promise<{ parent: string; paths: string[] } | undefined> {
  const [parent] = (await readCommit(git, commit)).parents;
  return parent ? { parent, paths: (await diffTrees(git, parent, commit)).map(({ path }) => path) } : undefined;
}
