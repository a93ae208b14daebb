export { countBehind } from './behind.ts';
export { borrowObjects, linkPack, listAlternates, listPacks } from './borrow-objects.ts';
export { findBranchNameFault } from './branch-name.ts';
export {
  type CommitPair,
  diffTreesOfEach,
  type FoundObject,
  findEmptyMerges,
  listBranchRefs,
  lookUpObjects,
  lookUpTrees,
  readBlobs,
} from './bulk.ts';
export { applyEdits, readFolders, writeChangedTree } from './changed-tree.ts';
export {
  type CheckoutOptions,
  checkOutPaths,
  checkOutTree,
  checkoutSettings,
  exportFiles,
  hasConfiguredHooks,
  hasOwnFilter,
  hooksFolder,
  resetHard,
  runPostCheckout,
  switchTrees,
} from './checkout.ts';
export { type CommitGraph, readGraph } from './commit-graph.ts';
export { type Committer, committerFor, readCommit, readCommits, type StoredCommit, writeCommit } from './commits.ts';
export {
  configVariables,
  fillIdentity,
  formatConfig,
  type GitConfig,
  identityVariables,
  isEnabled,
  isSparse,
  readConfig,
  readConfigEntries,
  readUserConfig,
} from './config.ts';
export { misleadsWorktrees, pinWorkTree, removeBranchConfig, setUpstream, setWorktreeConfig } from './config-writes.ts';
export { copyRefs, formatRefList, parseRefList } from './copy-refs.ts';
export { findDamagedObjects, isIndexWhole, isRefFileWhole, listLooseRefs } from './damaged-files.ts';
export { branchOf, discover, type Location, requireGit } from './discover.ts';
export { CALLER_VARIABLE, type Environment, scrubEnvironment } from './environment.ts';
export { findIndependent, listChangers, readLatestDate, writeEmptyTree } from './graph.ts';
export {
  type CommitNode,
  countCommits,
  findByMessage,
  findEquivalent,
  findMergeBase,
  isAncestor,
  listCommits,
  listCommitsBeyond,
  listTouchedPaths,
  tipsOf,
} from './history.ts';
export { diffIndexes, isPlainIndex, isPlainIndexFile, listEntriesSince, storeFiles } from './index-entries.ts';
export {
  clearFlag,
  copyIndex,
  type IndexEdit,
  indexHasPath,
  listIndexPaths,
  readIndexEntries,
  readTree,
  refreshIndex,
  resetIndex,
  setEntries,
  stagePaths,
  trustIndex,
  unstagePaths,
  writeTree,
} from './index-file.ts';
export {
  countIndexEntries,
  type IndexEntry,
  type IndexFile,
  matchesEntry,
  readIndexFile,
  readTime,
  SECOND_NS,
  setTimes,
  writeIndexFile,
} from './index-format.ts';
export { type IndexListing, listIndex } from './index-listing.ts';
export { type FileLines, findAbsentTexts, readChangedLines } from './lines.ts';
export {
  type FileListing,
  findFilesWithText,
  foldersOf,
  listFiles,
  listFilteredPaths,
  listIgnoredPaths,
  listStaleEntries,
} from './list-files.ts';
export { findLooseStashes } from './loose-stashes.ts';
export {
  type Entry,
  findLostStagedPaths,
  hashFile,
  listIndexEntries,
  listRefTargets,
  listTreeEntries,
  walkObjects,
} from './lost-objects.ts';
export {
  fastForward,
  type MergeResult,
  mergeTrees,
  SCRATCH_COMMITTER,
  type Stage,
  withScratchObjects,
} from './merge.ts';
export { isMonitorDaemon, stopMonitorDaemon, supportsMonitor, withMonitor, withUntrackedCache } from './monitor.ts';
export {
  areObjectsWhole,
  keepNewObjects,
  listLargeFiles,
  listPackFiles,
  listRefFiles,
  looseObjectFile,
  packObjects,
  readLargeFilePointers,
  readObjects,
  SYNCED_WRITES,
  writePack,
} from './objects.ts';
export { findOperation, quitOperation, readOperationCommits, readSuspendedBranch } from './operations.ts';
export { countLines, readFileStats, readPatch, summarizeDiff, summarizeEach } from './patch.ts';
export { listRefCommits, type RefCommit } from './ref-commits.ts';
export {
  dropBrokenLogEntries,
  listDatedRefs,
  type ReflogEntry,
  readHeadLog,
  readLogFile,
  readReflog,
} from './reflogs.ts';
export {
  branchRef,
  describeRefs,
  isHeadAt,
  listRefs,
  mayHaveSideRefs,
  type RefUpdate,
  readRef,
  readSymbolicRef,
  readUpstream,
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
export {
  type Connection,
  deleteRemoteRef,
  fetchRef,
  listRemoteRefs,
  listRemotes,
  type PushFailure,
  pushAtomically,
  pushBranch,
  readLocalName,
  readRemoteUrls,
} from './remote.ts';
export { listTagsMadeSince, readExecPath, replaceConfigValue } from './repository-copy.ts';
export { type Git, wasKilled } from './run.ts';
export { findAbsentObjects, listNewCommits, listNewObjects, peelToCommits, sendObjects } from './send-objects.ts';
export { resumingGitsOnAbort } from './signals.ts';
export { skipPaths } from './skip-worktree.ts';
export { isSetAside, listStages, plainNames, setStages } from './stages.ts';
export { stashTrackedFiles } from './stash.ts';
export { changedPaths, readStatus, type Status } from './status.ts';
export {
  borrowRepository,
  copyCommits,
  fetchSubmodules,
  forgetWorktree,
  linkLargeFiles,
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
  listFilesUnlike,
  readAttribute,
  readBlob,
  removalOf,
  revertOf,
  type TreeChange,
  treeHasPath,
  withoutLazyFetch,
  writeBlob,
} from './trees.ts';
export { diffMany, mergeMany, resolveTrees, type Trial } from './trial-merges.ts';
export {
  hashFiles,
  listHeadsSince,
  listRemoteBranchesWith,
  readSmallBlobs,
  readVersions,
  type Version,
} from './versions.ts';
export { addWorktree, findAllCheckouts, findCheckouts, readHeadBranch, retryBriefly } from './worktrees.ts';
