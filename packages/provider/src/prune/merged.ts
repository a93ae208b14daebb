import { branchRef, isAncestor, readReflog, resolveCommit, updateRefs } from '@coppice/git';
import { isMergedInto, readSymbolicRef, readUpstream, withScratchObjects } from '@coppice/git/merged';
import type { Clone } from '../clone/clone.ts';
import { type DeliveryRecord, deliveryRecords } from '../records/delivery-record.ts';
import type { Hold } from '../run/hold.ts';
import { saveCommit } from '../run/saved-refs.ts';
import type { PruneJob } from './job.ts';

type Origin = Pick<DeliveryRecord, 'branch' | 'baseCommit' | 'baseline' | 'target'>;

/** The full name of the branch that has taken in `baseCommit..tip`; null if none has. */
export async function findMergeTarget(
  job: Pick<PruneJob, 'signal' | 'scratch'>,
  clone: Clone,
  origin: Origin,
  tip: string,
): Promise<string | null> {
  const git = withScratchObjects({ ...clone.git, signal: job.signal }, clone.commonDir, job.scratch());
  for (const ref of await listTargets(clone, origin)) {
    const commit = await resolveCommit(git, ref);
    if (commit && (await isMergedInto(git, { base: origin.baseCommit, tip }, commit))) return ref;
  }
  return null;
}

/** False for a branch that the user has deleted and made anew under the same name. */
export async function isOwnBranch({ git }: Clone, delivery: DeliveryRecord, tip: string): Promise<boolean> {
  if (!delivery.madeBranch) return false;
  if (tip === delivery.commit) return true;
  return (await readReflog(git, branchRef(delivery.branch))).some(({ subject }) => subject === 'coppice: create');
}

/** Deletes a branch that is checked out nowhere, after saving what lies below its own work and is not in `target`. */
export async function dropMergedBranch(hold: Hold, origin: Origin, tip: string, target: string): Promise<void> {
  const { clone, branch, lease } = hold;
  const { baseCommit, baseline } = origin;
  if (baseline) await saveCommit(clone.git, branch, 'baseline', baseline);
  if (baseCommit !== baseline && !(await isAncestor(clone.git, baseCommit, target))) {
    await saveCommit(clone.git, branch, 'base', baseCommit);
  }
  lease.assertHeld();
  await updateRefs(clone.git, [{ ref: branchRef(branch), from: tip, to: null }], 'prune');
  deliveryRecords.remove(clone, branch);
}

/** The recorded target, or the clone's main line where that is gone; and the upstream, where pull requests land. */
async function listTargets({ git }: Clone, { branch, target }: Origin): Promise<string[]> {
  // A branch that was only pushed is not merged.
  const isOther = (ref: string | null | undefined): ref is string =>
    Boolean(ref) && ref?.replace(/^refs\/(heads|remotes\/[^/]+)\//, '') !== branch;
  const named =
    isOther(target) && (await resolveCommit(git, target))
      ? [target]
      : [await readSymbolicRef(git, 'refs/remotes/origin/HEAD'), await readSymbolicRef(git, 'HEAD')].filter(isOther);
  const upstreams = await Promise.all(named.map((ref) => readUpstream(git, ref)));
  return [...new Set([...named, ...upstreams.filter(isOther)])];
}
