// A run's target is a ref of the clone that it began in. Another clone may lack that branch or be behind on it, and a
// landing or a sync would then take the work to another branch, or back to older commits.
import { isAncestorIfPresent } from '@coppice/capture';
import { hasCode, printable } from '@coppice/core';
import { branchOf, readLocalName, readRef } from '@coppice/git';
import { fetchBranchIfPresent, type Remote, trackingRef } from '@coppice/store';
import type { Fetched } from '../checkpoints/portable.ts';

/** This clone's branch if that has the run's start, and otherwise the remote's. */
export async function findTargetHere(
  remote: Remote,
  { note, fence }: Fetched,
  warnings: string[],
): Promise<string | null> {
  const { target, startCommit } = note.lineage;
  if (target === null) return null;
  const theirs = fence.remote === null ? undefined : trackingRef(fence.remote, '');
  const tracked = theirs && target.startsWith(theirs) ? target.slice(theirs.length) : undefined;
  const ref = tracked === undefined ? target : trackingRef(remote.remote, tracked);
  const tip = await readRef(remote.git, ref);
  if (tip && (await isAncestorIfPresent(remote.git, startCommit, tip))) return ref;

  const name = tracked ?? branchOf(target);
  const fetched = name && (await fetchBranchIfPresent(remote, name).catch(ignoreFailedFetch));
  if (fetched) return fetched.ref;
  if (!tip)
    warnings.push(
      `This clone lacks the run's target, ${printable(await readLocalName(remote.git, target))}. Give land and sync --onto.`,
    );
  return ref;
}

/** The fence has moved by now, and the run can go on without its target. */
function ignoreFailedFetch(error: unknown): undefined {
  if (!hasCode(error, 'FETCH_FAILED')) throw error;
  return undefined;
}
