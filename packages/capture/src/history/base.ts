// A run's base is the commit that has everything but the run's work, so that `base..tip` is that work.
//   1. If the branch has only grown, the recorded base holds.
//   2. If the branch was rebased, the base is the new copy of the recorded one, or of the baseline.
//   3. If the run dropped the baseline, the base is the commit below that, provided that none of its files came back.
//   4. Otherwise it is a merge base.
// The steps go from most to least exact. The last may show too much, but hides no work. Whichever finds the base, what
// the branch took in from elsewhere is then joined to it.
// While a run ends, its worktree's log tells which commits came from elsewhere. Afterwards the record and the target do.
import {
  diffTrees,
  findByMessage,
  findEquivalent,
  findIndependent,
  findMergeBase,
  type Git,
  isAncestor,
  mergeTrees,
  readCommit,
} from '@coppice/git';
import type { WorktreeRecord } from '@coppice/store';
import { joinCommits } from './join.ts';
import { findTakenIn, isAncestorIfPresent, type KnownDelivery, readTargets } from './taken-in.ts';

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
  delivered: KnownDelivery | undefined;
  /** Stands in for the target if that is unknown or gone. */
  head: string | null;
}

export interface Base {
  /** On no branch if it had to be joined from `recordedBase` and `takenIn`. */
  baseCommit: string;
  /** The base for a record to keep, which is always in the branch's history. */
  recordedBase: string;
  /** The newest commits from elsewhere that `recordedBase` lacks. */
  takenIn: string[];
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
  const { record, upstream } = run;
  const { baseCommit, baseline } = record;
  const recorded = (await isAncestor(git, baseCommit, tip)) ? baseCommit : await findRebased(git, record, tip);
  if (recorded) {
    const recordedIsBaseline = baseline === baseCommit || recorded !== baseCommit;
    const base = await joinBase(git, tip, recorded, upstream);
    return { ...base, baseline: baseline && (recordedIsBaseline ? recorded : baseline) };
  }
  const [carried = null] = baseline ? await findBaselines(git, [tip, '--not', `${baseline}^@`]) : [];
  const fork = await findMergeBase(git, baseCommit, tip);
  // On a branch that was there before the run, what other refs reach may still be that branch's work.
  const others = record.madeBranch || baseline ? upstream : [];
  const base = await joinBase(git, tip, fork ?? others[0] ?? baseCommit, others);
  const isExact = baseline ? await wasDropped(git, tip, base.baseCommit, run) : others.length > 0;
  return isExact ? base : { ...base, baseline: carried, isMixed: true };
}

/** The baselines among `revisions`, newest first. */
export function findBaselines(git: Git, revisions: readonly string[]): Promise<string[]> {
  return findByMessage(git, `^${BASELINE_TRAILER}: [0-9a-z]*$`, revisions);
}

async function joinBase(git: Git, tip: string, base: string, others: readonly string[]): Promise<Base> {
  const [recordedBase = base, ...takenIn] = await findIndependent(git, [base, ...others]);
  const { commit, isExact } = await joinCommits(git, recordedBase, takenIn, tip);
  return { baseCommit: commit, recordedBase, takenIn, baseline: null, isMixed: !isExact };
}

/** Step 1 after a delivery. */
async function followDelivery(git: Git, tip: string, { delivered, head }: Delivered): Promise<Base | undefined> {
  if (!delivered || !(await isAncestorIfPresent(git, delivered.commit, tip))) return undefined;
  return joinBase(git, tip, delivered.baseCommit, await findTakenIn(git, tip, delivered, head));
}

/** Steps 2 and 4 after a delivery. */
async function compareWithTarget(git: Git, tip: string, { delivered, head }: Delivered): Promise<Base | undefined> {
  const targets = await readTargets(git, delivered?.target, head);
  if (targets.length === 0) return undefined;
  const [baseline] = await findBaselines(git, [tip, '--not', ...targets]);
  const forks = await Promise.all(targets.map((target) => findMergeBase(git, tip, target)));
  const [base, ...others] = [baseline, ...forks].flatMap((commit) => commit ?? []);
  return base ? joinBase(git, tip, base, others) : undefined;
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

/** Step 3. A file of the baseline's does not count as having come back if `base` has that change itself. */
async function wasDropped(git: Git, tip: string, base: string, { record, files }: InWorktree): Promise<boolean> {
  const { baseline, baseCommit } = record;
  const dropped = baseline === baseCommit && (await describeCommit(git, baseCommit));
  if (!dropped || !(await isAncestor(git, dropped.parent, base))) return false;
  const changes = [...(await diffTrees(git, base, tip)), ...(await diffTrees(git, base, files))];
  const shared = changes.map(({ path }) => path).filter((path) => dropped.paths.includes(path));
  if (shared.length === 0) return true;
  const { tree } = await mergeTrees(git, { base: dropped.parent, ours: base, theirs: baseCommit });
  return !(await diffTrees(git, base, tree)).some(({ path }) => shared.includes(path));
}

async function describeCommit(git: Git, commit: string): Promise<{ parent: string; paths: string[] } | undefined> {
  const [parent] = (await readCommit(git, commit)).parents;
  return parent ? { parent, paths: (await diffTrees(git, parent, commit)).map(({ path }) => path) } : undefined;
}
