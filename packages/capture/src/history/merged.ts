import { isMergedInto, readSymbolicRef, readUpstream, resolveCommit, withScratchObjects } from '@coppice/git';
import type { Clone, DeliveryRecord } from '@coppice/store';

export type BranchStart = Pick<DeliveryRecord, 'branch' | 'baseCommit' | 'baseline' | 'target'>;

/** The full name of the branch that has taken in `baseCommit..tip`; null if none has. */
export async function findMergeTarget(
  job: { signal: AbortSignal | undefined; scratch(): string },
  clone: Clone,
  origin: BranchStart,
  tip: string,
): Promise<string | null> {
  const git = withScratchObjects({ ...clone.git, signal: job.signal }, clone.commonDir, job.scratch());
  for (const ref of await listTargets(clone, origin)) {
    const commit = await resolveCommit(git, ref);
    if (commit && (await isMergedInto(git, { base: origin.baseCommit, tip }, commit))) return ref;
  }
  return null;
}

/** The recorded target, or the clone's main line where that is gone; and the upstream, where pull requests land. */
async function listTargets({ git }: Clone, { branch, target }: BranchStart): Promise<string[]> {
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
