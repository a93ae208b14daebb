// acquire.ts explains how a lease is taken.
export { acquireLease, type LeaseRequest, tryLease, withShortLock } from './acquire.ts';
export { CLAIM_FORMAT } from './claim.ts';
export { isHeldBy, stopFollowing, tryToFollow } from './follower.ts';
export { type HandOver, Lease } from './lease.ts';
export { SILENCE_LIMIT_MS } from './liveness.ts';
export { describeHolder, type LeaseStatus, readLease } from './read.ts';
export { renewLease } from './shared.ts';
export { vacateIfClaimIsGone } from './slot.ts';
