import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { allOf, invalidArgument, printable, withTemporaryFolder } from '@coppice/core';
import { countBehind, diffMany, type Git, resolveTrees, withoutLazyFetch, withScratchObjects } from '@coppice/git';
import { type Context, openSource, type Source, type Status, type StatusOptions } from '@coppice/store';
import { openTargets, type Target } from '../branches/target.ts';
import { type Contender, findConflicts, type TrialJob } from './conflicts.ts';
import { type FoundRun, readRuns } from './runs.ts';

/** Takes no lock and writes only into a temporary folder. A run that cannot be read does not hide the others. */
export async function readStatusOfRuns(context: Context, options: StatusOptions): Promise<Status> {
  const { task, signal } = options;
  if (task !== undefined && (typeof task !== 'string' || task === ''))
    throw invalidArgument(
      "A task's key must be text that is not empty.",
      'Give one, or leave it out to see every run.',
    );
  const opened = await openSource(context, options.repo);
  return withTemporaryFolder(async (scratch) => {
    const git = writingInto(scratch, opened, signal);
    const source = { ...opened, clone: { ...opened.clone, git } };
    const job: TrialJob = { git, scratch, warnings: [] };
    const runs = await readRuns({ source, scratch, warnings: job.warnings });
    const isWanted = ({ row }: FoundRun): boolean => task === undefined || row.task === task;
    for (const [target, group] of await groupByTarget(source, runs)) {
      if (group.some(isWanted)) await compareRuns(job, target, group, isWanted);
    }
    return { runs: runs.filter(isWanted).map(({ row }) => row), warnings: job.warnings };
  });
}

/** Git that keeps new objects, and the files that Git LFS stores as it cleans them, out of the clone. */
function writingInto(scratch: string, { clone }: Source, signal: AbortSignal | undefined): Git {
  const objects = join(scratch, 'objects');
  mkdirSync(objects);
  const settings = ['core.looseCompression=0', 'core.fsync=none', `lfs.storage=${join(scratch, 'lfs')}`];
  return withoutLazyFetch(withScratchObjects({ ...clone.git, signal, settings }, clone.commonDir, objects));
}

async function groupByTarget(source: Source, runs: readonly FoundRun[]): Promise<Map<Target | undefined, FoundRun[]>> {
  const targetOf = await openTargets(source);
  const targets = new Map<string, Target>();
  const groups = new Map<Target | undefined, FoundRun[]>();
  for (const run of runs) {
    const found = await targetOf(run.row.branch);
    // Runs that were started from `main` and from `origin/main` may have come to the same target.
    const target = found && (targets.get(found.ref) ?? found);
    if (target) targets.set(target.ref, target);
    run.row.target = target?.name ?? null;
    if (!groups.get(target)?.push(run)) groups.set(target, [run]);
  }
  return groups;
}

/** Fills in the rows of runs that have the same target. */
async function compareRuns(
  job: TrialJob,
  target: Target | undefined,
  runs: readonly FoundRun[],
  isWanted: (run: FoundRun) => boolean,
): Promise<void> {
  const { git, warnings } = job;
  const withWork = runs.flatMap((run) => (run.work ? { run, ...run.work } : []));
  const revisions = withWork.flatMap(({ baseCommit, files }) => [baseCommit, files, `${baseCommit}^`]);
  const trees = await resolveTrees(git, [...revisions, target?.commit ?? 'HEAD']);
  const whole = withWork.flatMap(({ run, head }, at) => {
    const [base, work, below] = trees.slice(3 * at, 3 * at + 3);
    const { row, hasBaseline } = run;
    if (base && work)
      return { row, head, base, work, belowBaseline: hasBaseline ? below : undefined, isWanted: isWanted(run) };
    warnings.push(`Git objects of ${printable(row.branch)} are missing. \`coppice doctor\` says more.`);
    return [];
  });
  const pending = whole.filter(({ row }) => row.state !== 'merged');
  const [changes, behind] = await allOf([
    diffMany(
      git,
      whole.map(({ base, work }) => [base, work] as const),
    ),
    target && pending.length > 0
      ? countBehind(
          git,
          target.commit,
          pending.map(({ head }) => head),
        )
      : [],
  ]);
  for (const [at, { row }] of whole.entries()) row.files = (changes[at] ?? []).map(({ path }) => path);
  for (const [at, { row }] of pending.entries()) row.behind = behind[at] ?? null;

  // Runs with no target are still merged with each other, on the files of HEAD.
  const tree = trees.at(-1);
  const contenders: Contender[] = pending.filter(({ row }) => row.files.length > 0);
  if (tree) await findConflicts(job, { name: target?.name ?? 'HEAD', tree }, contenders.sort(mostUrgentFirst));
}

/** The runs that were asked for, then those that have a worktree, and among these the newest. */
function mostUrgentFirst(one: Contender, other: Contender): number {
  const rank = ({ isWanted, row }: Contender): number => (isWanted ? 0 : 2) + (row.path ? 0 : 1);
  return rank(one) - rank(other) || other.row.since.localeCompare(one.row.since);
}
