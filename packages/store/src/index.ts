export { type Clone, cloneAt, gitIn, rootOf, storeOf, withRepositoryLock } from './clone/clone.ts';
export {
  carryCommitSettings,
  dependsOnCheckout,
  includeCommitSettings,
  includeKeyFor,
  overrideCommitSettings,
  readCommitSettings,
  SANDBOX_CONFIG,
  SANDBOX_OVERRIDES,
} from './clone/commit-settings.ts';
export { listKnownClones, rememberClone } from './clone/known-clones.ts';
export {
  branchKey,
  leaseSlot,
  leasesFolder,
  logFolder,
  logsFolder,
  removedFolder,
  trashFolder,
  worktreePath,
} from './clone/layout.ts';
export {
  deliveryRecords,
  equipmentRecords,
  listRecordKeys,
  publishedRecords,
  type UnreadableRecord,
  untrustedMarks,
  worktreeRecords,
} from './clone/records.ts';
export {
  BASELINE_TRAILER,
  branchKeyOfSavedRef,
  CAPTURED_REF,
  CHECKPOINT_REFS,
  COPPICE_REFS,
  checkpointRefs,
  remotePinRef,
  SAVED_REFS,
  START_REF,
  savedRef,
  stashPinRef,
  submoduleBaselineRef,
  worktreeIdOfPin,
} from './clone/ref-names.ts';
export { openSource, openSourceWithConfig, type Source } from './clone/source.ts';
export { type Context, createContext, reportStep } from './config/context.ts';
export { fromArchonKeys, loadConfig } from './config/load.ts';
export { type Matcher, matcherFor } from './config/patterns.ts';
export type { Config } from './config/resolve.ts';
export { mergeSandbox } from './config/sandbox.ts';
export { settingsSchema } from './config/schema.ts';
export { readTextFile } from './config/text-file.ts';
export { endOfTick, isSameFileTime, isWholeSecond, settledAt, waitForNextSecond, waitForTick } from './file-clock.ts';
export type { BackgroundRecord } from './formats/background.ts';
export type { AppliedNote, DeliveryRecord, EquipmentRecord, KeptFolders, WorktreeRecord } from './formats/branch.ts';
export type { CachedSnapshot, Origin, SpareRecord } from './formats/caches.ts';
export {
  CHECKPOINT_FORMAT,
  CHECKPOINT_TRAILER,
  type CheckpointNote,
  type Lineage,
  parseCheckpointNote,
  type SubmoduleState,
} from './formats/checkpoint.ts';
export { type EndingNote, parseEndingNote } from './formats/ending.ts';
export type { InstalledNote, InstallRecord, SpareDependencies } from './formats/installs.ts';
export type { LandingRecord } from './formats/landing.ts';
export type { PrivateGitState } from './formats/private-git.ts';
export { type FenceNote, formatFenceNote, type PublishedRecord, parseFenceNote } from './formats/published.ts';
export type { EndingKind, HandleFacts, KeyRecord, OutcomesRecord } from './formats/retries.ts';
export type { RunStart, SharedFile, SourceStart } from './formats/run-start.ts';
export type { CheckoutState, SyncedBase, SyncNote } from './formats/sync.ts';
export { STORED, type StoredIn, storedFile } from './formats/table.ts';
export { readWorktreeNote, rememberApplied } from './hold/applied.ts';
export { type EventDetails, reportEvent } from './hold/events.ts';
export {
  branchInUse,
  clearScratch,
  emptyReport,
  type Hold,
  holdBranch,
  holdBriefly,
  invalidBranch,
  makeScratch,
  type PresentWorktree,
  type Run,
  releaseHold,
  saveRecord,
  worktreeHeld,
} from './hold/hold.ts';
export {
  type Broken,
  clearGitLocks,
  effectivePlace,
  findOwnRecord,
  isLockedByUser,
  locateWorktree,
  lockReasonFor,
  lockRegistration,
  type Missing,
  markRegistration,
  type Place,
  type Present,
  readMark,
  worktreeBroken,
} from './hold/locate.ts';
export { isCollecting, moveRefDurably, objectsMissing, proveWork, takeBack, withSyncedWrites } from './hold/proof.ts';
export { type CreateRequest, readSourceFacts } from './hold/request.ts';
export {
  findUnreachable,
  isOnlyOn,
  readSavedBranch,
  saveCommit,
  saveCommits,
  saveUnreachable,
  setSavedRef,
  type ToSave,
} from './hold/saved-refs.ts';
export { checkStashes, pinStashes, STASH_REF, unpinStashes } from './hold/stashes.ts';
export {
  findTrustedCheckout,
  findTrustedRoot,
  isSourceUntrusted,
  isUntrusted,
  recordTrust,
  warnOfIgnoredSettings,
} from './hold/trust.ts';
export { listBranches, suggestBranch } from './lookup/branch-names.ts';
export { type Found, findWorktree, notAWorktree, openClone, requireWorktree } from './lookup/find-worktree.ts';
export { decideState } from './lookup/state.ts';
export { fetchBranch, fetchBranchIfPresent, fetchPullRequest } from './remote/fetch.ts';
export { fenceRef, withFetchedFences } from './remote/published.ts';
export { chooseRemote, openRemote, type Remote, trackingRef } from './remote/remote.ts';
export type * from './types.ts';
