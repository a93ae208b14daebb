// Sorts the commits that a branch has and its target lacks.
import { isAncestorIfPresent } from '@coppice/capture';
import { listCommits, readCommits, type StoredCommit } from '@coppice/git';
import type { DeliveryRecord, WorktreeRecord } from '@coppice/store';
import { isOwnBranch } from '../branches/delivered.ts';
import { isBaseline } from '../branches/move-commits.ts';
import type { LandJob } from './job.ts';

export type Records = { live: WorktreeRecord | undefined; delivered: DeliveryRecord | undefined };

/** Each has parents first. */
interface History {
  /** Those after the run's base. */
  own: StoredCommit[];
  /** Those that a branch of the user's had before the run, less any baseline. */
  earlier: StoredCommit[];
  /** The baselines below the run's commits, and what else is there and has not landed. */
  below: StoredCommit[];
}

export async function splitHistory(
  job: LandJob,
  { tip, baseCommit, target }: Record<'tip' | 'baseCommit' | 'target', string>,
  records: Records,
): Promise<History> {
  const { git } = job;
  const landed = await findLanded(job, tip, target, records);
  const all = await readCommits(git, (await listCommits(git, [tip, baseCommit, ...landed, '--not', target])).map(idOf));
  const inBase = reachedFrom(all, [baseCommit, ...landed]);
  const own = all.filter(({ commit }) => !inBase.has(commit));
  const before = all.filter(({ commit }) => inBase.has(commit));
  // A base that had to be joined from several commits is on no branch.
  const [onBranch, hasLanded] = [reachedFrom(all, [tip]), reachedFrom(all, landed)];
  const plain = before.filter((one) => onBranch.has(one.commit) && !hasLanded.has(one.commit) && !isBaseline(one));
  const earlier = plain.length > 0 && !(await madeBranch(job, tip, records)) ? plain : [];
  const below = before.filter((one) => isBaseline(one) || !(earlier.includes(one) || hasLanded.has(one.commit)));
  return { own, earlier, below };
}

export function idOf({ commit }: { commit: string }): string {
  return commit;
}

/** The tip that landed earlier, of a branch that stayed and went on. */
async function findLanded({ git }: LandJob, tip: string, target: string, { delivered }: Records): Promise<string[]> {
  const landed = delivered?.landed;
  const holds =
    landed &&
    (await isAncestorIfPresent(git, landed.commit, target)) &&
    (await isAncestorIfPresent(git, landed.tip, tip));
  return holds ? [landed.tip] : [];
}

function reachedFrom(commits: readonly StoredCommit[], tips: readonly string[]): Set<string> {
  const reached = new Set(tips);
  for (const { commit, parents } of commits.toReversed())
    if (reached.has(commit)) for (const parent of parents) reached.add(parent);
  return reached;
}

async function madeBranch({ clone }: LandJob, tip: string, { live, delivered }: Records): Promise<boolean> {
  return live?.madeBranch || (delivered !== undefined && (await isOwnBranch(clone, delivered, tip)));
}
