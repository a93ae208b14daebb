export { findBranchNameFault } from './branch-name.ts';
export {
  checkOutPaths,
  checkoutSettings,
  hasConfiguredHooks,
  hasOwnFilter,
  hooksFolder,
  resetHard,
  runPostCheckout,
  switchTrees,
} from './checkout.ts';
export { isHeadAt, readIndexEntries } from './checkout-state.ts';
export { type Committer, committerFor, readCommit, writeCommit } from './commits.ts';
export {
  configVariables,
  fillIdentity,
  type GitConfig,
  identityVariables,
  isEnabled,
  isSparse,
  readConfig,
  readConfigEntries,
} from './config.ts';
export { removeBranchConfig, setUpstream, setWorktreeConfig } from './config-writes.ts';
export { findDamagedObjects, isIndexWhole, isRefFileWhole, listLooseRefs, readLogFile } from './damaged-files.ts';
export { listDatedRefs } from './dated-refs.ts';
export { branchOf, discover, type Location } from './discover.ts';
export { CALLER_VARIABLE, type Environment, scrubEnvironment } from './environment.ts';
export { exportFiles } from './export-files.ts';
export {
  type CommitNode,
  countCommits,
  findByMessage,
  findEquivalent,
  findMergeBase,
  findUnreachable,
  isAncestor,
  listCommits,
  listCommitsBeyond,
  listTouchedPaths,
  tipsOf,
  usersRefs,
} from './history.ts';
export {
  type IndexEntry,
  type IndexFile,
  listUnshared,
  matchesEntry,
  readIndexFile,
  readTime,
  readTimeMs,
  SECOND_NS,
  setTimes,
  writeIndexFile,
} from './index-entries.ts';
export {
  clearFlag,
  copyIndex,
  countIndexEntries,
  type IndexEdit,
  indexHasPath,
  listIndexPaths,
  readTree,
  resetIndex,
  setEntries,
  stagePaths,
  trustIndex,
  unstagePaths,
  writeTree,
} from './index-file.ts';
export { readLargeFilePointers } from './large-files.ts';
export { type FileListing, foldersOf, listFiles } from './list-files.ts';
export {
  type CheckoutOptions,
  checkOutTree,
  listFilteredPaths,
  listIgnoredPaths,
  listStaleEntries,
  refreshIndex,
} from './loose-checkout.ts';
export {
  dropBrokenLogEntries,
  type Entry,
  findLostStagedPaths,
  hashFile,
  listIndexEntries,
  listRefTargets,
  listTreeEntries,
  walkObjects,
  writePack,
} from './lost-objects.ts';
export { mergeTrees, SCRATCH_COMMITTER } from './merge.ts';
export { isMergedInto, readSymbolicRef, readUpstream, withScratchObjects } from './merged.ts';
export { keepNewObjects } from './new-objects.ts';
export { findOperation, readOperationCommits, readSuspendedBranch } from './operations.ts';
export { countLines, readFileStats, readPatch, summarizeDiff } from './patch.ts';
export {
  areObjectsWhole,
  listLargeFiles,
  listPackFiles,
  listRefFiles,
  looseObjectFile,
  mendReflog,
  packObjects,
  readObjects,
  SYNCED_WRITES,
} from './proof.ts';
export { type PushFailure, pushBranch } from './push.ts';
export {
  branchRef,
  describeRefs,
  listRefs,
  mayHaveSideRefs,
  type ReflogEntry,
  type RefUpdate,
  readHeadLog,
  readRef,
  readReflog,
  resolveBranchRef,
  resolveCommit,
  updateRefs,
} from './refs.ts';
export { attachHead, findDamagedTables, writeTableList } from './reftable.ts';
export {
  listRegistrations,
  type Registration,
  readGitLink,
  readRegistration,
  setLockReason,
  setRegisteredPath,
} from './registrations.ts';
export { type Connection, deleteRemoteRef, fetchRef, listRemoteRefs, listRemotes } from './remote.ts';
export type { Git } from './run.ts';
export { findFilesWithText } from './search.ts';
export { resumingGitsOnAbort } from './signals.ts';
export { stashTrackedFiles } from './stash.ts';
export { changedPaths, readStatus, type Status } from './status.ts';
export {
  borrowRepository,
  copyCommits,
  fetchSubmodules,
  forgetWorktree,
  readSubmoduleNames,
  readWorktreeOf,
} from './submodules.ts';
export {
  compareChanges,
  diffTrees,
  editTree,
  GITLINK_MODE,
  hasObject,
  isAttributesFile,
  isFileMode,
  readAttribute,
  readBlob,
  removalOf,
  revertOf,
  type TreeChange,
  treeHasPath,
  withoutLazyFetch,
  writeBlob,
} from './trees.ts';
export { formatConfig, readUserConfig } from './user-config.ts';
export { requireGit } from './version.ts';
export { misleadsWorktrees, pinWorkTree } from './work-tree.ts';
export { addWorktree, findCheckouts, readHeadBranch, retryBriefly } from './worktrees.ts';
