import { messageOf, printable, shellWord } from '@coppice/core';
import { branchRef, readRef } from '@coppice/git';
import { type Clone, type FinalizeOptions, publishedRecords, worktreeRecords } from '@coppice/store';
import { describeLost, type FenceFailure, fencedOff, removeFences, withFenceLock } from './fence.ts';
import { openPushRemote } from './push.ts';

/** No hook runs and nothing is uploaded, so this is shorter than for a push. */
export const SHORT_TIMEOUT = '10s';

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
  const { push, pushTimeout = SHORT_TIMEOUT, signal, keepPublished } = options;
  let remote = 'its remote';
  const remove = async (): Promise<FenceFailure | undefined> => {
    if (!publishedRecords.read(clone, branch)) return undefined;
    return withFenceLock(clone, branch, signal, async () => {
      const record = publishedRecords.read(clone, branch);
      if (!record || worktreeRecords.read(clone, branch)) return undefined;
      remote = record.remote;
      const opened = keepPublished
        ? undefined
        : await openPushRemote(clone, branch, { push: true, pushTimeout, signal });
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
