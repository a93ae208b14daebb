export { type Guess, guessBaseline, makeBaseline, type Replay } from './baseline/baseline.ts';
export { waitForSwitches } from './baseline/busy-source.ts';
export { diffToReplay, nameTree } from './baseline/first-tree.ts';
export { forgetSnapshot, listKnownChanges } from './baseline/snapshot-cache.ts';
export { describeConversions } from './baseline/source-rules.ts';
export { listUnreplayed } from './baseline/source-status.ts';
export { describeSpecialFiles, refuseBlockingFifos } from './baseline/special-files.ts';
export { SourceChanged } from './baseline/watch.ts';
export { readInheritance } from './checkpoints/inherit.ts';
export { describeCheckpoint, type RunState, readCheckpoints, type StoredCheckpoint } from './checkpoints/list.ts';
export { isSameState, type PresentState } from './checkpoints/present.ts';
export { finishRestore, putBack } from './checkpoints/put-back.ts';
export { withoutCommittedSidecars } from './checkpoints/sidecars.ts';
export { readStopped, writeStoppedFiles } from './checkpoints/stopped.ts';
export { fetchSubmoduleState } from './checkpoints/submodules.ts';
export { type Taken, takeCheckpoint } from './checkpoints/take.ts';
export { findBaselines, findRunBase } from './history/base.ts';
export { joinCommits } from './history/join.ts';
export {
  type BranchStart,
  type BranchToJudge,
  findMerged,
  type Judgement,
  judgeBranches,
  type Merged,
} from './history/merged.ts';
export { type PeekedWork, peekAtWork } from './history/peek.ts';
export { readHistory } from './history/run-history.ts';
export { describeStrayChanges, findStrayChanges, type StrayChanges } from './history/stray.ts';
export { isAncestorIfPresent } from './history/taken-in.ts';
export { findWork } from './history/work.ts';
export { readWorkSoFar } from './history/work-so-far.ts';
export { type CheckoutChanges, listRestamped, lookAtSource } from './meanwhile/look.ts';
export { listUncommitted, noteSource, stampOf, statIfReadable } from './meanwhile/start.ts';
export { findVanishedWork } from './meanwhile/vanished.ts';
export { findMissingInCommit, findMissingInFiles, listStashedPieces } from './meanwhile/work.ts';
export { collectPrivateGit } from './private-git/collect.ts';
export { enterPrivateGit, type PrivateGitAccess } from './private-git/enter.ts';
export { removePrivateGit, settlePrivateGit } from './private-git/settle.ts';
export { hasUnsavedGit, listOrphanedGits, saveOrphanedGit } from './private-git/stranded.ts';
export { damagedBlock, markerPattern, removeBlocks, toBody, toLatin1 } from './sidecars/blocks.ts';
export { cleanTree, rewriteHistory } from './sidecars/clean-tree.ts';
export { foldersAbove, isUntouched, readEntriesIfAllowed, UNREADABLE } from './sidecars/folders.ts';
export { fingerprintOf, recordPreparedFiles, recordSidecars, sidecarMatcher } from './sidecars/matcher.ts';
export { writeSidecar, writeSidecarBlock } from './sidecars/write.ts';
export { copyFilterState } from './tree/filters.ts';
export { refuseLateEdits } from './tree/late-edits.ts';
export { findLeftBehind, listVisits } from './tree/left-behind.ts';
export { followLink, listLinks, readTarget } from './tree/links.ts';
export { describeCommittedLinks } from './tree/local-links.ts';
export { forgetMonitoredIndex, readStartedMonitor, stopMonitor } from './tree/monitor.ts';
export { findObstacle, obstacle, refuseObstacles } from './tree/obstacles.ts';
export { type Checkout, withPrivateIndex } from './tree/private-index.ts';
export { commitCapture, inspectWorktree, readWorktree } from './tree/read-worktree.ts';
export { startMonitorSoon } from './tree/refreshed-status.ts';
export { initializeSubmodules } from './tree/submodule-checkout.ts';
export {
  findRepositories,
  gitAt,
  pinSubmoduleBaselines,
  rescuedFolder,
  unpinSubmoduleBaselines,
} from './tree/submodule-repositories.ts';
export { findSubmoduleWork, rescueSubmoduleWork } from './tree/submodule-work.ts';
export { type Survey, type SurveyOptions, surveyWorktree } from './tree/survey.ts';
export { type CurrentFiles, findInTheWay, readCurrentFiles, switchFiles } from './tree/switch-files.ts';
