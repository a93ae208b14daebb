// A run can get the user's uncommitted work from another run's branch, as by `git merge --squash` or `git checkout`.
// No commit of its own then says so, but it has that baseline's files.
import {
  diffTrees,
  listCommits,
  listTouchedPaths,
  readCommits,
  type StoredCommit,
  type TreeChange,
} from '@coppice/git';
import { deliveryRecords, worktreeRecords } from '@coppice/store';
import type { Moved } from '../branches/move-commits.ts';
import { idOf } from './history.ts';
import type { LandJob } from './job.ts';
import type { Work } from './work.ts';

interface Baselines {
  commits: StoredCommit[];
  paths: Set<string>;
  /** By parent and tree, which runs that began together share. */
  changes: Map<string, Promise<TreeChange[]>>;
}

const known = new WeakMap<LandJob, Promise<Baselines>>();

/** The paths at which a moved commit writes a file exactly as the baseline of any run of the clone has it. */
export async function findFilesOfBaselines(job: LandJob, work: Work, moved: Moved): Promise<string[]> {
  const { clone, git } = job;
  const reading = known.get(job) ?? readBaselines(job);
  known.set(job, reading);
  const { commits, paths, changes } = await reading;
  if (!work.paths.some((path) => paths.has(path))) return [];

  // Its own baseline is judged line by line, and holds the run's files too if it was amended.
  const delivered = deliveryRecords.read(clone, work.branch);
  const own = [worktreeRecords.read(clone, work.branch)?.baseline, delivered?.baseline, delivered?.lostBaseline];
  // A later baseline may have got the files from this branch, as after `apply`.
  const dates = work.commits.map(dateOf);
  const latest = delivered?.applied ? Math.min(...dates) - 1 : Math.max(...dates);
  const theirs = new Set<string>();
  for (const { commit, parents, tree } of commits.filter((one) => !own.includes(one.commit) && dateOf(one) <= latest)) {
    const key = `${parents}:${tree}`;
    const diff = changes.get(key) ?? diffTrees(git, `${commit}^`, commit);
    changes.set(key, diff);
    for (const { status, path, oid } of await diff) if (status !== 'deleted') theirs.add(`${oid} ${path}`);
  }
  const found = new Set<string>();
  for (const commit of theirs.size > 0 ? moved.commits : []) {
    for (const { path, oid } of await diffTrees(git, `${commit}^`, commit))
      if (theirs.has(`${oid} ${path}`)) found.add(path);
  }
  return [...found];
}

async function readBaselines({ clone, git }: LandJob): Promise<Baselines> {
  const recorded = [
    ...worktreeRecords.list(clone).records.map(({ baseline }) => baseline),
    ...deliveryRecords.list(clone).records.flatMap(({ baseline, lostBaseline }) => [baseline, lostBaseline]),
  ].flatMap((commit) => commit ?? []);
  if (recorded.length === 0) return { commits: [], paths: new Set(), changes: new Map() };
  // Git may have collected some.
  const present = await listCommits(git, ['--ignore-missing', '--no-walk', '--stdin'], {
    input: `${recorded.join('\n')}\n`,
  });
  const ids = present.filter(({ parents }) => parents.length > 0).map(idOf);
  const [commits, paths] = await Promise.all([readCommits(git, ids), listTouchedPaths(git, ids)]);
  return { commits, paths: new Set(paths), changes: new Map() };
}

/** In seconds. What is uncommitted in a worktree has no date yet. */
function dateOf({ author }: StoredCommit): number {
  return Number.parseInt(author?.GIT_AUTHOR_DATE?.slice(1) ?? '', 10) || Number.POSITIVE_INFINITY;
}
