// The entry for adapters, which translate one client's calls.

export {
  branchInUse,
  type Clone,
  type Context,
  createContext,
  deliveryRecords,
  equipmentRecords,
  type Found,
  fetchBranch,
  fetchBranchIfPresent,
  findOwnRecord,
  findTrustedCheckout,
  findWorktree,
  fromArchonKeys,
  gitIn,
  holdBranch,
  invalidBranch,
  isLockedByUser,
  isUntrusted,
  leaseSlot,
  loadConfig,
  locateWorktree,
  lockRegistration,
  markRegistration,
  openRemote,
  openSource,
  overrideCommitSettings,
  type Remote,
  type Run,
  readMark,
  releaseHold,
  rememberClone,
  SAVED_REFS,
  type Source,
  saveCommit,
  saveRecord,
  type WorktreeRecord,
  withRepositoryLock,
  worktreeHeld,
  worktreeRecords,
} from '@coppice/store';
export { createWorktree, type Started } from './create/create.ts';
export { newRecord } from './create/register.ts';
export { discardWorktree } from './end/discard.ts';
export { describeWorktree, describeWorktrees } from './query/list.ts';
export { recoverWorktree } from './recovery/recover.ts';
export type { Equipment } from './run/equip.ts';
export { runFolder } from './run/equipment.ts';
export { stopRun } from './run/stop.ts';
