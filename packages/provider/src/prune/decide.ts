import type { Merged } from '@coppice/capture';
import { count } from '@coppice/core';
import type { WorktreeRecord, WorktreeState } from '@coppice/store';

export interface Rules {
  merged: boolean;
  /** Null unless age is to count. */
  olderThanMs: number | null;
}

/** What can be told of a worktree without looking into it. */
export interface OutwardFacts {
  state: WorktreeState;
  phase: WorktreeRecord['phase'];
  /** Who holds it, in words. */
  holder: string | null;
  /** Why the folder cannot be shown to be this clone's. */
  broken: string | null;
  lockedByUser: boolean;
}

export interface Contents {
  /** How many paths have changes that no commit holds, less sidecars. */
  uncommitted: number;
  /** How many ignored paths the run made or changed, less caches. */
  ignoredPaths: number;
  /** The branch has moved since the worktree was made. */
  committed: boolean;
  /** There are commits that only this worktree has: on a detached HEAD, or in a submodule. */
  strayCommits: boolean;
  /** Why a commit could not hold what is there. */
  obstacle: string | null;
  /** The branch that has the own work of this one. */
  mergedInto: Merged | null;
  unusedMs: number;
}

export interface Decision {
  /** `clear` takes remains, `drop` and `drop-merged` a worktree with nothing to commit, and `deliver` commits first. */
  action: 'keep' | 'clear' | 'drop' | 'drop-merged' | 'deliver';
  reason: string;
}

/** Undefined if it depends on what is in the worktree. */
export function decideFromOutside(facts: OutwardFacts, { merged, olderThanMs }: Rules): Decision | undefined {
  const { state, phase, holder, broken, lockedByUser } = facts;
  if (state === 'held') return kept(`held by ${holder}`);
  if (lockedByUser) return kept('locked with `git worktree lock`');
  if (phase === 'making') return { action: 'clear', reason: 'half-made: its create was cut off' };
  if (state === 'missing') return { action: 'clear', reason: 'its folder is gone' };
  if (broken) return kept(`${broken}; see \`coppice doctor\``);
  if (state === 'preserved') return kept('preserved; finalize or discard it by name');
  return state === 'idle' && !merged && olderThanMs === null ? kept('released for a later run') : undefined;
}

/** Age alone deletes no work: an old worktree is removed only after its work is committed to its branch. */
export function decideByContents(state: WorktreeState, contents: Contents, { olderThanMs }: Rules): Decision {
  const { uncommitted, strayCommits, obstacle, mergedInto, unusedMs } = contents;
  if (obstacle) return kept(obstacle);
  if (mergedInto && uncommitted === 0 && !strayCommits) {
    return { action: 'drop-merged', reason: describeMerged(mergedInto) };
  }
  const work = describeWork(contents);
  if (state === 'abandoned' && !work) return { action: 'drop', reason: 'abandoned, with no work in it' };
  if (olderThanMs !== null && unusedMs >= olderThanMs) {
    const fate = uncommitted > 0 ? 'its work is committed to its branch, which stays' : 'its branch stays';
    return { action: 'deliver', reason: `older than the limit; ${fate}` };
  }
  const label = state === 'idle' ? 'released for a later run' : 'abandoned';
  return kept(work ? `${label}, with ${work}` : label);
}

function describeWork({ uncommitted, ignoredPaths, committed, strayCommits }: Contents): string | undefined {
  if (uncommitted > 0) return count(uncommitted, 'uncommitted change');
  if (strayCommits) return 'commits that only it has';
  if (committed) return 'commits on its branch';
  return ignoredPaths > 0 ? `${count(ignoredPaths, 'ignored path')} that the run wrote` : undefined;
}

function kept(reason: string): Decision {
  return { action: 'keep', reason };
}

export function describeMerged({ target, isEdited }: Merged): string {
  const name = target.replace(/^refs\/(heads|remotes)\//, '');
  return isEdited ? `applied, and merged into ${name} with edits` : `merged into ${name}`;
}
