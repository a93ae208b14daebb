import type { BranchStart } from '@coppice/capture';
import { branchRef, findCheckouts, isAncestor, readRef, updateRefs } from '@coppice/git';
import { deliveryRecords, findUnreachable, type Hold, saveCommit } from '@coppice/store';

/** Why deleting a branch loses no work. */
export type BranchProof =
  /** It is still where Coppice made it. */
  | { kind: 'unchanged' }
  /** Another branch, a tag or a saved ref reaches its tip. That is checked here. */
  | { kind: 'kept-elsewhere' }
  /** `target` has the branch's own work. What lies below that work is saved here, unless `target` has it too. */
  | { kind: 'merged'; target: string; start: BranchStart };

/**
 * The one function that deletes a local branch, with its record. Returns false, and leaves the branch, if it is no
 * longer at `tip`, if a checkout is on it, or if the proof does not hold.
 */
export async function deleteBranch({ clone, branch, lease }: Hold, tip: string, proof: BranchProof): Promise<boolean> {
  const { git, commonDir } = clone;
  const ref = branchRef(branch);
  if ((await readRef(git, ref)) !== tip || (await findCheckouts(git, commonDir, branch)).length > 0) return false;
  if (proof.kind === 'kept-elsewhere' && (await findUnreachable(git, [tip], branch)).length > 0) return false;
  if (proof.kind === 'merged') {
    const { baseCommit, baseline } = proof.start;
    if (baseline) await saveCommit(git, branch, 'baseline', baseline);
    if (baseCommit !== baseline && !(await isAncestor(git, baseCommit, proof.target)))
      await saveCommit(git, branch, 'base', baseCommit);
  }
  lease.assertHeld();
  await updateRefs(git, [{ ref, from: tip, to: null }], 'drop');
  deliveryRecords.remove(clone, branch);
  return true;
}
