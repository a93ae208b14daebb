import { hasCode, messageOf, printable, shellWord } from '@coppice/core';
import { branchRef, listCommits, readRef } from '@coppice/git';
import { type Clone, type FinalizeOptions, publishedRecords, worktreeRecords } from '@coppice/store';
import { describeLost, type FenceFailure, fencedOff, readFences, removeFences, withFenceLock } from './fence.ts';
import { openPushRemote, type PushRemote } from './push.ts';

/** No hook runs and nothing is uploaded, so this is shorter than for a push. */
const SHORT_TIMEOUT = '10s';

/** The remote that the branch's run is published on. */
export function openClaimRemote(
  clone: Clone,
  branch: string,
  { pushTimeout = SHORT_TIMEOUT, signal }: FinalizeOptions,
): Promise<PushRemote> {
  return openPushRemote(clone, branch, { push: true, pushTimeout, signal });
}

/**
 * Whether a claim has nothing left to guard: the run has ended on the remote, and the branch here has no commit that
 * the remote lacks. A branch that outlives its runs would otherwise stay fenced. False if the remote cannot be asked.
 */
export async function isClaimSpent(clone: Clone, branch: string, options: FinalizeOptions): Promise<boolean> {
  try {
    const remote = await openClaimRemote(clone, branch, options);
    const lacking = [branchRef(branch), '--not', `--remotes=${remote.remote}/*`];
    const late = await listCommits(clone.git, ['--ignore-missing', '-1', ...lacking]);
    return late.length === 0 && (await readFences(remote, [branch]))[0] === null;
  } catch (error) {
    if (!hasCode(error, 'GIT_FAILED', 'FETCH_FAILED', 'NO_REMOTE')) throw error;
    return false;
  }
}

/**
 * Deletes the fence of a run whose worktree is gone, and returns warnings. Its last published state is a checkpoint of
 * this clone, so no only copy goes. It fails only for a fenced run that was to be pushed.
 */
export async function unpublishEnded(
  clone: Clone,
  branch: string,
  options: FinalizeOptions,
  by: 'finalize' | 'discard',
): Promise<string[]> {
  const { push, signal, keepPublished } = options;
  let remote = 'its remote';
  const remove = async (): Promise<FenceFailure | undefined> => {
    if (!publishedRecords.read(clone, branch)) return undefined;
    return withFenceLock(clone, branch, signal, async () => {
      const record = publishedRecords.read(clone, branch);
      if (!record || worktreeRecords.read(clone, branch)) return undefined;
      remote = record.remote;
      const opened = keepPublished ? undefined : await openClaimRemote(clone, branch, options);
      remote = opened?.remote ?? remote;
      const failure = opened && (await removeFences(clone, opened, [branch]));
      const isGivenUp = by === 'discard' && (keepPublished || failure?.kind === 'lost');
      if (!isGivenUp || (await readRef(clone.git, branchRef(branch)))) return failure;
      // No work is left here for the record to fence.
      publishedRecords.remove(clone, branch);
      return undefined;
    });
  };
  const failure = await remove().catch((error: unknown): FenceFailure => ({ kind: 'other', said: messageOf(error) }));
  if (!failure) return [];
  if (failure.kind === 'lost' && push) throw fencedOff(branch, remote);
  if (failure.kind === 'lost') return [`${describeLost(branch, remote)}, so its work here cannot be pushed or landed.`];
  const where = printable(shellWord(remote));
  return [
    `The run may still be published on ${where} (${printable(failure.said)}). \`coppice prune --remote ${where}\` clears it.`,
  ];
}
