// The operations for adapters. An adapter translates one client's calls into these. It writes no record, takes no lease
// and starts no git itself, and only reads the fields of what it is given here.
//
// A client differs from a caller of `WorktreeProvider` in two ways. It may come back to a worktree without notice, so
// its worktrees never count as abandoned. And it may have worktrees that Coppice did not make, which are imported.

// Look. These change nothing.
export { scrubEnvironment } from '@coppice/git';
export {
  type Clone,
  type Context,
  createContext,
  type Found,
  findWorktree,
  fromArchonKeys,
  openSource,
  type Run,
  type Source,
} from '@coppice/store';
// Remove a worktree or a branch. What is on no other ref is refused or saved.
export { removeLocalBranch, removeRemoteBranch } from './adapter/branches.ts';
export { type Client, isFromClient } from './adapter/client.ts';
// Hold a worktree, set it up, and give it up.
export { configureWorktree } from './adapter/configure.ts';
export {
  heldError,
  holdIdleWorktree,
  isIntact,
  letGo,
  resumeWorktree,
  startWorktree,
  stopCommands,
  takeOverWorktree,
  withHomeLock,
} from './adapter/hold.ts';
export {
  hasWorktree,
  type LinkedWorktree,
  openWorktree,
  type RunFacts,
  readHolder,
  readRunFacts,
} from './adapter/look.ts';
export { findOrImportWorktree, removeClientWorktree } from './adapter/remove.ts';
// Find where a new branch starts. These may fetch.
export { fetchNamesake, findStart, hasBranch, readOriginUrl } from './adapter/start.ts';
export type { Started } from './create/create.ts';
export { describeWorktrees } from './query/list.ts';
