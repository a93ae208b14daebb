// What a branch took in from elsewhere by a merge or a pull. A delivery records it, because once the branch is merged
// in turn, its own commits are on the target too.
import { hasCode } from '@coppice/core';
import {
  branchRef,
  type CommitNode,
  type Git,
  isAncestor,
  listCommits,
  listRefs,
  readLocalName,
  readUpstream,
} from '@coppice/git';
import type { DeliveryRecord } from '@coppice/store';

export type KnownDelivery = Pick<DeliveryRecord, 'commit' | 'baseCommit' | 'target' | 'takenIn'>;

/** Whether `tip` has `older` in its history. False too if git has since collected that commit. */
export function isAncestorIfPresent(git: Git, older: string, tip: string): Promise<boolean> {
  return isAncestor(git, older, tip).catch((error: unknown) => {
    if (hasCode(error, 'GIT_FAILED')) return false;
    throw error;
  });
}

/** What the record names, and what was merged since from the target. `tip` must have the delivered commit. */
export async function findTakenIn(
  git: Git,
  tip: string,
  known: KnownDelivery,
  head?: string | null,
): Promise<string[]> {
  const recorded = known.takenIn ?? [];
  const since = known.takenIn ? known.commit : known.baseCommit;
  const merged = tip === since ? [] : listMergedParents(await listCommits(git, [tip, '--not', since]), since);
  if (merged.length === 0) return recorded;
  const targets = await readTargets(git, known.target, head);
  const elsewhere = new Set((await listCommits(git, [...merged, '--not', ...targets])).map(({ commit }) => commit));
  return [...recorded, ...merged.filter((commit) => !elsewhere.has(commit))];
}

/** The other side of each merge on the way from `since`. `nodes` has parents before children. */
function listMergedParents(nodes: readonly CommitNode[], since: string): string[] {
  const onBranch = new Set([since]);
  return nodes.flatMap(({ commit, parents }) => {
    const own = parents.find((parent) => onBranch.has(parent));
    if (!own) return [];
    onBranch.add(commit);
    return parents.filter((parent) => parent !== own);
  });
}

/** The commits of the target and of the branch that it follows. `head` stands in if the target is unknown or gone. */
export async function readTargets(
  git: Git,
  target: string | null | undefined,
  head?: string | null,
): Promise<string[]> {
  const upstream = target && (await readUpstream(git, target));
  const local = target && branchRef(await readLocalName(git, target));
  const names = [target, upstream, local].flatMap((ref) => ref || []);
  const refs = names.length > 0 ? await listRefs(git, names) : undefined;
  const commits = [...new Set(names.flatMap((name) => refs?.get(name) ?? []))];
  return commits.length === 0 && head ? [head] : commits;
}
