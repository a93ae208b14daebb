// Finds the base of each of many branches, and whether its work is merged. The number of git processes does not depend
// on how many there are, except for a branch whose history was rebased on a baseline or merged into since its delivery.
import { hasCode, messageOf } from '@coppice/core';
import {
  type CommitGraph,
  type Git,
  listBranchRefs,
  lookUpTrees,
  readGraph,
  readSymbolicRef,
  withoutLazyFetch,
  withScratchObjects,
} from '@coppice/git';
import type { Clone, DeliveryRecord } from '@coppice/store';
import { type Base, findRunBase } from './base.ts';
import { findCopies } from './copies.ts';
import type { Question } from './sampled-files.ts';

export type BranchStart = Pick<DeliveryRecord, 'branch' | 'baseCommit' | 'baseline' | 'target' | 'takenIn'>;

export interface BranchToJudge {
  record: BranchStart & Pick<DeliveryRecord, 'commit' | 'joinedBase' | 'applied' | 'landed'>;
  tip: string;
}

export interface Merged {
  /** The full name of the branch that has the work. */
  target: string;
  /** What lies below the work. */
  start: BranchStart;
  /** The target has the work as the user edited it, so only the branch has the original. */
  isEdited: boolean;
}

export interface Judgement {
  baseCommit: string;
  /** Whether `apply` has taken the files that the branch has now. */
  isApplied: boolean;
  merged: Merged | null;
}

interface Job {
  signal: AbortSignal | undefined;
  /** A folder for trials that must leave no trace. */
  scratch(): string;
}

type Refs = Awaited<ReturnType<typeof listBranchRefs>>;
type Target = { ref: string; commit: string };
type FoundBase = Pick<Base, 'baseCommit' | 'recordedBase' | 'takenIn'>;

/** In the order of `branches`. One that git cannot read gets the reason, and does not hide the others. */
export async function judgeBranches(
  job: Job,
  clone: Clone,
  branches: readonly BranchToJudge[],
): Promise<(Judgement | { failure: string })[]> {
  try {
    return branches.length === 0 ? [] : await judgeTogether(job, clone, branches);
  } catch (error) {
    if (!hasCode(error, 'GIT_FAILED', 'OBJECTS_MISSING')) throw error;
    if (branches.length === 1) return [{ failure: messageOf(error) }];
    const half = branches.length >> 1;
    return [
      ...(await judgeBranches(job, clone, branches.slice(0, half))),
      ...(await judgeBranches(job, clone, branches.slice(half))),
    ];
  }
}

/** For one branch. Null if its work is not merged. */
export async function findMerged(job: Job, clone: Clone, branch: BranchToJudge): Promise<Merged | null> {
  return (await judgeTogether(job, clone, [branch]))[0]?.merged ?? null;
}

async function judgeTogether(job: Job, clone: Clone, branches: readonly BranchToJudge[]): Promise<Judgement[]> {
  const git = { ...clone.git, signal: job.signal };
  const named = branches.flatMap(({ record, tip }) => [
    tip,
    record.baseCommit,
    record.joinedBase,
    record.applied?.commit,
  ]);
  const [refs, headRef, trees] = await Promise.all([
    listBranchRefs(git),
    readSymbolicRef(git, 'HEAD'),
    lookUpTrees(
      withoutLazyFetch(git),
      named.flatMap((commit) => commit ?? []),
    ),
  ]);
  const targets = branches.map(({ record }) => listTargets(refs, headRef, record));
  const present = (commit: string | undefined): string[] => (commit && trees.has(commit) ? [commit] : []);
  const graph = await readGraph(
    git,
    branches.flatMap(({ record, tip }) => [tip, ...present(record.joinedBase)]),
    [
      ...branches.map(({ record, tip }) => present(record.baseCommit)[0] ?? tip),
      ...targets.flat().map(({ commit }) => commit),
    ],
  );

  const judgements: Judgement[] = [];
  const questions: (Question & { judgement: Judgement; found: Omit<Merged, 'isEdited'> })[] = [];
  for (const [at, branch] of branches.entries()) {
    const { record, tip } = branch;
    const own = targets[at] ?? [];
    const head = refs.get(headRef ?? '')?.oid ?? null;
    const { baseCommit, recordedBase, takenIn } = readBase(graph, branch, own) ?? (await askGit(git, branch, head));
    const isApplied = record.applied !== null && trees.get(record.applied.commit) === trees.get(tip);
    const start = { ...record, baseCommit: recordedBase, takenIn };
    const judgement: Judgement = { baseCommit, isApplied, merged: null };
    judgements.push(judgement);
    // No work at all is not merged.
    if (tip === record.baseCommit || (tip !== record.commit && graph.reaches(record.baseCommit, tip))) continue;
    const landed = record.landed?.tip === tip ? record.landed.commit : tip;
    const merged = own.find(({ commit }) => graph.reaches(commit, tip) || graph.reaches(commit, landed));
    if (merged) judgement.merged = { target: merged.ref, start, isEdited: false };
    for (const { ref, commit } of merged ? [] : own) {
      const fork = graph.findFork(tip, commit);
      // The fork is the better base once the target has the base, and perhaps the first of the branch's commits too.
      const base = fork && graph.reaches(commit, baseCommit) ? fork : baseCommit;
      if (fork)
        questions.push({ base, tip, fork, target: commit, isApplied, judgement, found: { target: ref, start } });
    }
  }

  const trial = withScratchObjects(git, clone.commonDir, job.scratch());
  const copies = await findCopies(trial, graph, questions, job.scratch());
  for (const [at, { judgement, found }] of questions.entries()) {
    if (copies[at]) judgement.merged ??= { ...found, isEdited: copies[at] === 'edited' };
  }
  return judgements;
}

/** What `findRunBase` would find, where the graph shows it. */
function readBase(
  graph: CommitGraph,
  { record, tip }: BranchToJudge,
  targets: readonly Target[],
): FoundBase | undefined {
  const { commit, baseCommit, baseline, joinedBase, takenIn } = record;
  const plain = (base: string): FoundBase => ({ baseCommit: base, recordedBase: base, takenIn: [] });
  if (graph.isStraight(commit, tip)) {
    if (takenIn?.length === 0 || graph.isStraight(baseCommit, tip)) return plain(baseCommit);
    const isJoined = joinedBase && takenIn && graph.parentsOf(joinedBase)?.join() === [baseCommit, ...takenIn].join();
    return isJoined ? { baseCommit: joinedBase, recordedBase: baseCommit, takenIn } : undefined;
  }
  // A rebase, of a branch without a baseline.
  const [fork, ...others] = new Set(targets.map((target) => graph.findFork(tip, target.commit)));
  if (baseline || !fork || others.length > 0 || !graph.isStraight(fork, tip)) return undefined;
  return graph.reaches(fork, commit) ? undefined : plain(fork);
}

async function askGit(git: Git, { record, tip }: BranchToJudge, head: string | null): Promise<FoundBase> {
  git.logger.debug({ branch: record.branch }, 'finding the base of a branch by itself');
  const { baseCommit } = record;
  return (
    (await findRunBase(git, tip, { delivered: record, head })) ?? { baseCommit, recordedBase: baseCommit, takenIn: [] }
  );
}

/** The recorded target, or the clone's main line where that is gone; and the upstream, where pull requests land. */
function listTargets(refs: Refs, headRef: string | undefined, { branch, target }: BranchStart): Target[] {
  // A branch that was only pushed is not merged.
  const isOther = (ref: string | null | undefined): ref is string =>
    refs.has(ref ?? '') && ref?.replace(/^refs\/(heads|remotes\/[^/]+)\//, '') !== branch;
  const named = isOther(target) ? [target] : [refs.get('refs/remotes/origin/HEAD')?.target, headRef].filter(isOther);
  const upstreams = named.map((ref) => refs.get(ref)?.upstream).filter(isOther);
  return [...new Set([...named, ...upstreams])].map((ref) => ({ ref, commit: refs.get(ref)?.oid ?? '' }));
}
