// The operations for adapters. An adapter translates one client's calls into these. It writes no record, takes no lease
// and starts no git itself, and only reads the fields of what it is given here.
//
// A client differs from a caller of `WorktreeProvider` in two ways. It may come back to a worktree without notice, so
// its worktrees never count as abandoned. And it may have worktrees that Coppice did not make, which are imported.

export { scrubEnvironment } from '@coppice/git';
export type { Clone, Context, Found, Run, Source } from '@coppice/store';
export { createContext, fromArchonKeys, openSource } from '@coppice/store';
export { type Client, isFromClient } from './adapter/client.ts';
export type { LinkedWorktree, RunFacts } from './adapter/look.ts';
export type { Started } from './create/create.ts';

// A client that calls its adapter in a new process each time holds its runs by `ownerPid`, through the provider itself.

export type { WorktreeInfo } from '@coppice/store';
export { WorktreeProvider } from './provider.ts';

// Look at worktrees. These change nothing.

export { findWorktree } from '@coppice/store';
export {
  hasDependents,
  hasNoWork,
  needsSandbox,
  type RunEnvironment,
  readRunEnvironment,
  readTracking,
} from './adapter/facts.ts';
export { hasWorktree, openWorktree, readHolder, readRunFacts } from './adapter/look.ts';
export { describeWorktrees } from './query/list.ts';

// Find where a new branch starts. These may fetch.

export { fetchNamesake, findStart, hasBranch, readOriginUrl } from './adapter/look.ts';

// Bring a clone that only serves runs up to its remote.

export { openConfiguredRemote } from './adapter/look.ts';
export { clearNameClashes, fetchTarget, followRemote, isOnRemote } from './adapter/remote-branch.ts';
export { checkBranch } from './create/branch-name.ts';

// Hold a worktree: make one, take over one that exists or is foreign, or run in one again. Then set it up.

export {
  configureWorktree,
  holdIdleWorktree,
  resumeWorktree,
  startWorktree,
  takeOverWorktree,
} from './adapter/hold.ts';

// Check a hold, and give it up. `withHomeLock` is for what the adapter's own processes share.

export { heldError, isIntact, letGo, stopCommands, withHomeLock } from './adapter/hold.ts';

// Remove a worktree or a branch. Work that is on no other ref is refused or saved.

export { findOrImportWorktree, removeClientWorktree, removeLocalBranch, removeRemoteBranch } from './adapter/remove.ts';

// Tell what changed outside a worktree since its run began.

export { reportNotices } from './notices/notices.ts';
