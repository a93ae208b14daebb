// Every ref that Coppice makes outside refs/heads and refs/remotes.
import { nameWithHash } from '@coppice/core';
import { branchKey } from './layout.ts';

/** Marks the commit of the source's uncommitted work. */
export const BASELINE_TRAILER = 'Coppice-Baseline';

export const COPPICE_REFS = 'refs/coppice';
/** Work that was set aside. */
export const SAVED_REFS = 'refs/coppice/saved';
/** Earlier states of runs. They expire only on request, but are no proof that other work is kept. */
export const CHECKPOINT_REFS = 'refs/coppice/checkpoints';
/** In a submodule of the source: its uncommitted work, which a baseline points at. */
const BASELINE_REFS = 'refs/coppice/baselines';
/** The user's stashes, for as long as a worktree exists. */
const PIN_REFS = 'refs/coppice/pins';
/** In a submodule of a worktree: the commit that it began at, and the commit of its uncommitted work. */
export const START_REF = 'refs/coppice/start';
export const CAPTURED_REF = 'refs/coppice/captured';

/** The refs that outlive a worktree and expire only on request. Each has a branch's key as its next part. */
export const LASTING_REFS: readonly string[] = [SAVED_REFS, BASELINE_REFS];

export type SavedKind =
  | 'applied'
  | 'base'
  | 'baseline'
  | 'before-apply'
  | 'before-sync'
  | 'before-teardown'
  | 'branch'
  | 'discarded'
  | 'detached'
  | 'during-sync'
  | 'nested'
  | 'resolved'
  | 'resolving'
  | 'ref'
  | 'rewritten'
  | 'staged'
  | 'stash'
  | 'submodule'
  | 'syncing'
  | 'tag'
  | 'with-baseline'
  | 'with-sidecars';

/** With `*` as the commit, this is a pattern for `listRefs`. */
export function savedRef(branch: string, kind: SavedKind, commit: string): string {
  return `${SAVED_REFS}/${branchKey(branch)}/${kind}-${commit.slice(0, 10)}`;
}

/** With `*` as the commit, this is a pattern for `listRefs`. */
export function stashPinRef(worktreeId: string, commit: string): string {
  return `${PIN_REFS}/${worktreeId}-${commit}`;
}

/** A commit that a sandboxed run found on another branch of a remote, or on any. With `*`, this is a pattern. */
export function remotePinRef(worktreeId: string, kind: 'fetched' | 'published' | '*', commit: string): string {
  return `${PIN_REFS}/${worktreeId}-${kind}-${commit}`;
}

export function submoduleBaselineRef(branch: string, worktreeId: string): string {
  return `${BASELINE_REFS}/${branchKey(branch)}/${worktreeId}`;
}

/** Below this, the clone has a ref for each checkpoint's number, and a submodule one for each commit that they name. */
export function checkpointRefs(branch: string): string {
  return `${CHECKPOINT_REFS}/${branchKey(branch)}`;
}

export function fetchingRef(remote: string): string {
  return `${COPPICE_REFS}/fetching/${nameWithHash(remote)}`;
}

/** The key of the branch that a lasting ref was saved from; undefined for any other ref. */
export function branchKeyOfSavedRef(ref: string): string | undefined {
  return LASTING_REFS.some((prefix) => ref.startsWith(`${prefix}/`)) ? ref.split('/').slice(0, -1)[3] : undefined;
}

/** The id of the worktree that pinned a stash; undefined for any other ref. */
export function worktreeIdOfPin(ref: string): string | undefined {
  return new RegExp(`^${PIN_REFS}/([^-]+)-`).exec(ref)?.[1];
}
