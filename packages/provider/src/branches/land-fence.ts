// What a landing does about branches whose run is published, so that a fenced run's work reaches no target.
import { hasCode, printable } from '@coppice/core';
import { pushBranch, readConfig } from '@coppice/git';
import { type Clone, type LongCallOptions, publishedRecords } from '@coppice/store';
import { listClaimRemotes } from './claim-remote.ts';
import {
  type BranchMove,
  describeLost,
  type FenceFailure,
  isStillOurs,
  readFences,
  removeFences,
  withFenceLock,
} from './fence.ts';
import { openPushRemote, type PushRemote } from './push.ts';
import { SHORT_TIMEOUT } from './unpublish.ts';

/** Why the branch cannot land, if so. A remote that is away stops no landing, and one that pushes asks again. */
export async function findFenceObstacle(
  clone: Clone,
  branch: string,
  pushesTo: PushRemote | undefined,
  { signal }: LongCallOptions,
): Promise<{ reason: 'taken-over' | 'push-failed'; message: string; hint?: string } | undefined> {
  const record = publishedRecords.read(clone, branch);
  if (!record) return undefined;
  if (pushesTo && !listClaimRemotes(await readConfig(pushesTo.git), record).includes(pushesTo.remote)) {
    const message = `Its run is published on ${printable(record.remote)}, and a push elsewhere could not check that it still holds it.`;
    return { reason: 'push-failed', message, hint: 'Push there, or finalize the run first.' };
  }
  try {
    const remote = await openPushRemote(clone, branch, { push: true, pushTimeout: SHORT_TIMEOUT, signal });
    const [value = null] = await readFences(remote, [branch]);
    if (await isStillOurs(clone, remote, record, value)) return undefined;
    return { reason: 'taken-over', message: `${describeLost(branch, remote.remote)}.` };
  } catch (error) {
    if (!hasCode(error, 'GIT_FAILED', 'FETCH_FAILED', 'NO_REMOTE')) throw error;
    return undefined;
  }
}

/** Pushes a target in one push with the deletion of the fences of `branches`, whose leases the caller has. */
export function pushWithFences(
  clone: Clone,
  remote: PushRemote,
  move: BranchMove,
  branches: readonly string[],
): Promise<FenceFailure | undefined> {
  const published = branches.filter((branch) => publishedRecords.read(clone, branch));
  if (published.length === 0) return pushBranch(remote, move.branch, move.commit);
  const lockFrom = (at: number): Promise<FenceFailure | undefined> => {
    const branch = published[at];
    if (branch === undefined) return removeFences(clone, remote, published, move);
    return withFenceLock(clone, branch, remote.git.signal, () => lockFrom(at + 1));
  };
  return lockFrom(0);
}
