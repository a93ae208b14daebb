// Which runs would conflict, by trial merges of trees.
//   1. Merge each run's own work into its target.
//   2. Where that conflicts, merge it into what lies below its baseline, to see whether the baseline is the cause.
//   3. Merge each two runs whose paths can clash. Two that began with the same files are merged as they are, and any
//      others as step 1 left them.
import { count, printable } from '@coppice/core';
import { diffMany, type Git, mergeMany, plainNames, type Trial } from '@coppice/git';
import type { RunStatus } from '@coppice/store';
import { listClashes } from './clashes.ts';

/** `git` writes its objects into `scratch`. */
export interface TrialJob {
  git: Git;
  scratch: string;
  warnings: string[];
}

/** A run with work that its target lacks. The trees are ids. */
export interface Contender {
  row: RunStatus;
  base: string;
  work: string;
  /** The tree below the baseline, if there is one. */
  belowBaseline: string | undefined;
  /** Whether the caller asked for this run. */
  isWanted: boolean;
}

/** A contender whose work has been merged into the target. */
interface Moved extends Contender {
  moved: string;
  paths: string[];
}

/** Runs that all change one file make as many pairs as the square of their number. This covers 100 such runs. */
const MOST_PAIRS = 5000;

/** Fills in `conflicts` and `needsBaseline` for runs that share a target. The runs that matter most come first. */
export async function findConflicts(
  job: TrialJob,
  target: { name: string; tree: string },
  runs: Contender[],
): Promise<void> {
  const moved = await mergeIntoTarget(job, target, runs);
  await findBaselineNeeds(job, moved);
  const pairs = choosePairs(job, moved);
  const sidesOf = ([one, other]: [Moved, Moved]): Trial =>
    one.base === other.base
      ? { base: one.base, ours: one.work, theirs: other.work }
      : { base: target.tree, ours: one.moved, theirs: other.moved };
  const results = await mergeMany(job.git, pairs.map(sidesOf), job.scratch);
  for (const [at, [{ row: one }, { row: other }]] of pairs.entries()) {
    const result = results[at];
    if (!result) job.warnings.push(couldNotMerge(one.branch, other.branch));
    if (!result || result.clean) continue;
    one.conflicts.push({ with: other.branch, files: plainNames(result.conflicts) });
    other.conflicts.push({ with: one.branch, files: plainNames(result.conflicts) });
  }
}

async function mergeIntoTarget(
  job: TrialJob,
  target: { name: string; tree: string },
  runs: Contender[],
): Promise<Moved[]> {
  const elsewhere = runs.filter(({ base }) => base !== target.tree);
  const trials = elsewhere.map(({ base, work }) => ({ base, ours: target.tree, theirs: work }));
  const results = await mergeMany(job.git, trials, job.scratch);
  const trees = results.map((result) => result?.tree ?? target.tree);
  // The target may have renamed a file that the run changed.
  const changes = await diffMany(
    job.git,
    trees.map((tree) => [target.tree, tree] as const),
  );
  const places = new Map(elsewhere.map((run, at) => [run, at]));
  return runs.flatMap((run) => {
    const { row } = run;
    const at = places.get(run);
    if (at === undefined) return { ...run, moved: run.work, paths: row.files };
    const result = results[at];
    if (!result) {
      job.warnings.push(couldNotMerge(row.branch, target.name));
      return [];
    }
    if (!result.clean) row.conflicts.push({ with: target.name, files: plainNames(result.conflicts) });
    return { ...run, moved: result.tree, paths: [...row.files, ...(changes[at] ?? []).map(({ path }) => path)] };
  });
}

async function findBaselineNeeds({ git, scratch }: TrialJob, runs: Moved[]): Promise<void> {
  const suspects = runs.flatMap(({ row, base, work, belowBaseline }) =>
    belowBaseline && row.conflicts.length > 0 ? { row, base, ours: belowBaseline, theirs: work } : [],
  );
  const results = await mergeMany(git, suspects, scratch);
  for (const [at, { row }] of suspects.entries()) {
    const needed = new Set(results[at]?.conflicts);
    row.needsBaseline = row.conflicts[0]?.files.filter((path) => needed.has(path)) ?? [];
  }
}

function choosePairs({ warnings }: TrialJob, runs: Moved[]): [Moved, Moved][] {
  const pairs: [Moved, Moved][] = [];
  for (const pair of listClashes(runs, ({ paths }) => paths)) {
    if (!pair.some(({ isWanted }) => isWanted)) continue;
    if (pairs.length === MOST_PAIRS) {
      const left = count(runs.length - runs.indexOf(pair[1]), 'oldest run');
      warnings.push(
        `More than ${count(MOST_PAIRS, 'pair')} of runs change the same files, so the ${left} were merged with their target, ` +
          'but not with every other run. Narrow the view with --task, or land or discard some.',
      );
      break;
    }
    pairs.push(pair);
  }
  return pairs;
}

function couldNotMerge(one: string, other: string): string {
  return `Git could not try to merge ${printable(one)} with ${printable(other)}. --verbose shows why.`;
}
