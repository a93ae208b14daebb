// A branch can get the user's uncommitted work from another run's, as by `git merge --squash` or `git checkout`. No
// commit of its own then says so, but its files do:
//   1. List the baselines that the clone knows: those of its runs, and those that were saved as a branch went.
//   2. Pair each file that a moved commit writes with what the older of them have at that path.
//   3. Compare each pair (drafts.ts).
import { findBaselines } from '@coppice/capture';
import {
  diffTreesOfEach,
  isFileMode,
  listCommits,
  readCommits,
  type StoredCommit,
  type TreeChange,
} from '@coppice/git';
import { deliveryRecords, SAVED_REFS, savedRef, worktreeRecords } from '@coppice/store';
import type { Moved, Tip } from '../branches/move-commits.ts';
import { type Draft, findTakenDrafts } from './drafts.ts';
import { idOf } from './history.ts';
import type { LandJob } from './job.ts';
import type { Work } from './work.ts';

type Baseline = StoredCommit & { drafts: Draft[] };

const known = new WeakMap<LandJob, Promise<Baseline[]>>();

/** The paths at which a moved commit has what the baseline of another run added. */
export async function findFilesOfBaselines(
  job: LandJob,
  work: Work,
  { onto, moved }: { onto: Tip; moved: Moved },
): Promise<string[]> {
  const { clone, git } = job;
  const reading = known.get(job) ?? readBaselines(job);
  known.set(job, reading);

  // Its own baseline is judged line by line, and holds the run's files too if it was amended.
  const delivered = deliveryRecords.read(clone, work.branch);
  const own = [worktreeRecords.read(clone, work.branch)?.baseline, delivered?.baseline, delivered?.lostBaseline];
  // A later baseline may have got the files from this branch, as after `apply`.
  const dates = [...work.earlier, ...work.commits].map(dateOf);
  const latest = delivered?.applied ? Math.min(...dates) - 1 : Math.max(...dates);
  const baselines = await reading;
  const isOwn = ({ commit }: Baseline): boolean => own.includes(commit);
  const ownDrafts = new Set(baselines.filter(isOwn).flatMap(({ drafts }) => drafts));
  const paths = new Set(work.paths);
  const drafts = [...new Set(baselines.flatMap((one) => (dateOf(one) <= latest ? one.drafts : [])))].filter(
    (draft) => !ownDrafts.has(draft) && (work.earlier.length > 0 || paths.has(draft.path)),
  );
  if (drafts.length === 0) return [];

  const written = await diffEach(job, await readCommits(git, moved.commits));
  // What a sync took off its own baseline is the run's from then on.
  const listOwn = async (): Promise<string[]> => [
    ...own.flatMap((commit) => commit ?? []),
    ...(await findBaselines(git, [`--glob=${savedRef(work.branch, 'before-sync', '*')}`, '--not', onto.commit])),
  ];
  return findTakenDrafts(job, drafts, { written: written.flat(), onto, listOwn });
}

async function readBaselines(job: LandJob): Promise<Baseline[]> {
  const { clone, git } = job;
  const recorded = new Set(
    [
      ...worktreeRecords.list(clone).records.map(({ baseline }) => baseline),
      ...deliveryRecords.list(clone).records.flatMap(({ baseline, lostBaseline }) => [baseline, lostBaseline]),
    ].flatMap((commit) => commit ?? []),
  );
  const saved = await findBaselines(git, ['--ignore-missing', `--glob=${SAVED_REFS}/*`, '--not', '--remotes', 'HEAD']);
  if (recorded.size + saved.length === 0) return [];
  // Git may have collected some.
  const present = await listCommits(git, ['--ignore-missing', '--no-walk', '--stdin'], {
    input: `${[...recorded, ...saved].join('\n')}\n`,
  });
  const commits = await readCommits(git, present.filter(({ parents }) => parents.length > 0).map(idOf));
  const changes = await diffEach(job, commits);
  // Runs that began together share their drafts.
  const drafts = new Map<string, Draft>();
  return commits.map((one, at) => ({
    ...one,
    drafts: (changes[at] ?? []).map((change) => {
      const key = `${change.oldOid} ${change.oid} ${change.path}`;
      const draft = drafts.get(key) ?? { ...change, parent: one.parents[0] ?? '', isInUse: false };
      draft.isInUse ||= recorded.has(one.commit);
      drafts.set(key, draft);
      return draft;
    }),
  }));
}

/** The files that each commit writes. */
async function diffEach({ git }: LandJob, commits: readonly StoredCommit[]): Promise<TreeChange[][]> {
  const pairs = commits.map(({ commit, parents }) => [parents[0] ?? commit, commit] as const);
  return (await diffTreesOfEach(git, pairs)).map((changes) => changes.filter(({ mode }) => isFileMode(mode)));
}

/** In seconds. What is uncommitted in a worktree has no date yet. */
function dateOf({ author }: StoredCommit): number {
  return Number.parseInt(author?.GIT_AUTHOR_DATE?.slice(1) ?? '', 10) || Number.POSITIVE_INFINITY;
}
