// A follower is a slot that is held for exactly as long as a run holds another one, its leader. Its claim has no owner
// and no expiry, so the leader alone says whether it is live.
import { ignoreCodes } from '@coppice/core';
import { newClaim } from './acquire.ts';
import { readLease } from './read.ts';
import { replaceHolder, takeFreeSlot, vacateIfClaimIsGone, vacateSlot } from './slot.ts';

const UNREADABLE = ['RECORD_UNREADABLE', 'RECORD_TOO_NEW', 'EACCES'] as const;

export function isHeldBy(slot: string, runId: string): boolean {
  const status = readLease(slot);
  return status?.liveness === 'live' && status.holder.runId === runId;
}

/** Returns false if the slot follows a run that is live, or if the slot or its leader cannot be read. */
export function tryToFollow(slot: string, leader: string, runId: string): boolean {
  // The first version keeps the leader in `command`, so it is written there too, and read there if `leader` is missing.
  const claim = { ...newClaim({ runId, command: leader }), leader, owner: null, beats: false };
  const take = (): boolean => {
    vacateIfClaimIsGone(slot);
    const status = readLease(slot);
    if (!status) return takeFreeSlot(slot, claim) !== undefined;
    if (isHeldBy(status.claim.leader ?? status.claim.command, status.claim.runId)) return false;
    return replaceHolder(slot, status.token, claim) !== undefined;
  };
  return ignoreCodes(UNREADABLE, take) ?? false;
}

/** Only tidies up, since the end of the leader frees the slot anyway. */
export function stopFollowing(slot: string, runId: string): void {
  const status = ignoreCodes(UNREADABLE, () => readLease(slot));
  if (status?.claim.runId === runId) vacateSlot(slot, status.token);
}
