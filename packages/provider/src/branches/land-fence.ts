// What a landing does about branches whose run is published, so that a fenced run's work reaches no target.
import { hasCode, messageOf, printable, shellWord } from '@coppice/core';
import { pushBranch, readConfig } from '@coppice/git';
import { type Clone, type LandOptions, type LongCallOptions, publishedRecords } from '@coppice/store';
import { listClaimRemotes } from './claim-remote.ts';
import {
  type BranchMove,
  describeLost,
  type FenceFailure,
  isStillOurs,
  readFences,
  removeFences,
  saveLoss,
  withFenceLock,
} from './fence.ts';
import type { PushRemote } from './push.ts';
import { isClaimSpent, openClaimRemote } from './unpublish.ts';

type FenceObstacle = { reason: 'taken-over' | 'push-failed'; message: string; hint?: string };

/** Why the branch cannot land, if so. This only saves a check: the deletion of the fence decides. */
export async function findFenceObstacle(
  clone: Clone,
  branch: string,
  pushesTo: PushRemote | undefined,
  { signal, dryRun }: LandOptions,
): Promise<FenceObstacle | undefined> {
  const record = publishedRecords.read(clone, branch);
  if (!record) return undefined;
  if (pushesTo && !listClaimRemotes(await readConfig(pushesTo.git), record).includes(pushesTo.remote)) {
    const message = `Its run is published on ${printable(record.remote)}, and a push elsewhere could not check that it still holds it.`;
    return { reason: 'push-failed', message, hint: 'Push there, or finalize the run first.' };
  }
  const look = async (remote: PushRemote): Promise<FenceFailure | undefined> => {
    const latest = publishedRecords.read(clone, branch);
    const [value = null] = await readFences(remote, [branch]);
    if (!latest || (await isStillOurs(clone, remote, latest, value))) return undefined;
    if (!dryRun) await saveLoss(clone, latest);
    return { kind: 'lost', branch };
  };
  return askRemote(clone, branch, signal, (remote) =>
    dryRun ? look(remote) : withFenceLock(clone, branch, signal, () => look(remote)),
  );
}

/** A target can be a run's branch itself, and a push of it would pass that run's fence. */
export async function findTargetObstacle(
  clone: Clone,
  target: string,
  { signal }: LongCallOptions,
): Promise<FenceObstacle | undefined> {
  if (!publishedRecords.read(clone, target) || (await isClaimSpent(clone, target, { signal }))) return undefined;
  const name = printable(shellWord(target));
  return {
    reason: 'push-failed',
    message: `Its target, ${name}, has a published run, and is pushed only by the holder as that run ends.`,
    hint: `End it with \`coppice finalize ${name} --push\`.`,
  };
}

/** Comes before a landing without a push moves its target, from where any later push would carry the work. */
export async function removeFencesToLand(
  clone: Clone,
  branches: readonly string[],
  { signal }: LongCallOptions,
): Promise<FenceObstacle | undefined> {
  for (const branch of branches.filter((one) => publishedRecords.read(clone, one))) {
    const obstacle = await askRemote(clone, branch, signal, (remote) =>
      withFenceLock(clone, branch, signal, () => removeFences(clone, remote, [branch])),
    );
    if (obstacle) return obstacle;
  }
  return undefined;
}

async function askRemote(
  clone: Clone,
  branch: string,
  signal: AbortSignal | undefined,
  ask: (remote: PushRemote) => Promise<FenceFailure | undefined>,
): Promise<FenceObstacle | undefined> {
  const unanswered = (said: string): FenceObstacle => ({
    reason: 'push-failed',
    message: `Its run is published, and its remote did not confirm that this clone holds it: ${printable(said)}`,
    hint: `Mend that, unless you would rather land a copy that --fork ${printable(shellWord(branch))} makes.`,
  });
  try {
    const remote = await openClaimRemote(clone, branch, { signal });
    const failure = await ask(remote);
    if (failure?.kind !== 'lost') return failure && unanswered(failure.said);
    return { reason: 'taken-over', message: `${describeLost(branch, remote.remote)}.` };
  } catch (error) {
    if (!hasCode(error, 'GIT_FAILED', 'FETCH_FAILED', 'NO_REMOTE')) throw error;
    return unanswered(messageOf(error));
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
