import type { BranchStart } from '@coppice/capture';
import { branchRef, findAllCheckouts, listCommitsBeyond, listRefs, updateRefs } from '@coppice/git';
import { type Clone, deliveryRecords, findUnreachable, type Hold, saveCommits, type ToSave } from '@coppice/store';

/** Why deleting a branch loses no work. */
export type BranchProof =
  /** It is still where Coppice made it. */
  | { kind: 'unchanged' }
  /** Another branch, a tag or a saved ref reaches its tip. That is checked here. */
  | { kind: 'kept-elsewhere' }
  | MergedProof;

/**
 * `target` has the branch's own work. What lies below that work is saved here, unless `target` has it too. So is the
 * work itself, if `target` has it only as the user edited it.
 */
type MergedProof = { kind: 'merged'; target: string; start: BranchStart; isEdited?: boolean };

export interface Deletion<Proof = BranchProof> {
  hold: Hold;
  tip: string;
  proof: Proof;
}

/** Returns false, and leaves the branch, if it is no longer at `tip`, if a checkout is on it, or if the proof does not hold. */
export async function deleteBranch(hold: Hold, tip: string, proof: BranchProof): Promise<boolean> {
  return (await deleteWithProof(hold.clone, [{ hold, tip, proof }])).length > 0;
}

/** As `deleteBranch`, with a few git processes for them all. None may be another's target. Returns those that it deleted. */
export function deleteMergedBranches(clone: Clone, deletions: readonly Deletion<MergedProof>[]): Promise<string[]> {
  return deleteWithProof(clone, deletions);
}

/** The one function that deletes local branches, with their records. */
async function deleteWithProof(clone: Clone, deletions: readonly Deletion[]): Promise<string[]> {
  const { git, commonDir } = clone;
  const tips = await listRefs(
    git,
    deletions.length > 1 ? ['refs/heads'] : deletions.map(({ hold }) => branchRef(hold.branch)),
  );
  const unmoved = deletions.filter(({ hold, tip }) => tips.get(branchRef(hold.branch)) === tip);
  const checkouts = unmoved.length > 0 ? await findAllCheckouts(git, commonDir) : [];
  const proven: Deletion[] = [];
  for (const deletion of unmoved) {
    const { hold, tip, proof } = deletion;
    if (checkouts.some(({ branch }) => branch === hold.branch)) continue;
    if (proof.kind !== 'kept-elsewhere' || (await findUnreachable(git, [tip], hold.branch)).length === 0)
      proven.push(deletion);
  }
  for (const target of new Set(proven.flatMap(({ proof }) => (proof.kind === 'merged' ? proof.target : [])))) {
    await saveWhatTargetLacks(clone, target, proven);
  }
  for (const { hold } of proven) hold.lease.assertHeld();
  await updateRefs(
    git,
    proven.map(({ hold, tip }) => ({ ref: branchRef(hold.branch), from: tip, to: null })),
    'drop',
  );
  for (const { hold } of proven) deliveryRecords.remove(clone, hold.branch);
  return proven.map(({ hold }) => hold.branch);
}

async function saveWhatTargetLacks({ git }: Clone, target: string, deletions: readonly Deletion[]): Promise<void> {
  const wanted = deletions.flatMap(({ hold: { branch }, tip, proof }): ToSave[] => {
    if (proof.kind !== 'merged' || proof.target !== target) return [];
    const { baseCommit, baseline, takenIn = [] } = proof.start;
    const bases = [baseCommit, ...takenIn].filter((commit) => commit !== baseline);
    return [
      ...(baseline ? [{ branch, kind: 'baseline' as const, commit: baseline }] : []),
      ...bases.map((commit) => ({ branch, kind: 'base' as const, commit })),
      ...(proof.isEdited ? [{ branch, kind: 'applied' as const, commit: tip }] : []),
    ];
  });
  const bases = new Set(wanted.flatMap(({ kind, commit }) => (kind === 'base' ? commit : [])));
  const lacking = new Set(
    (bases.size > 0 ? await listCommitsBeyond(git, [...bases], [target]) : []).map(({ commit }) => commit),
  );
  await saveCommits(
    git,
    wanted.filter(({ kind, commit }) => kind !== 'base' || lacking.has(commit)),
    [target],
  );
}
