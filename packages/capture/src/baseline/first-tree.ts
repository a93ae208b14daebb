import { compareChanges, diffTrees, type Git, type TreeChange } from '@coppice/git';
import type { Replay } from './baseline.ts';
import type { Files } from './snapshot.ts';

/** A tree-ish of the worktree's first commit. Unlike the baseline's id, it is the same for the same files. */
export function nameTree(start: string, { tree, changes }: Files): string {
  return changes.length > 0 ? tree : start;
}

/** How the worktree's first commit differs from `from`, a name that `nameTree` gave. Mostly that takes no process. */
export async function diffToReplay(git: Git, from: string, start: string, replay: Replay): Promise<TreeChange[]> {
  const { previous, changes } = replay;
  if (from === start) return changes;
  if (from === previous?.tree) return compareChanges(previous.changes, changes);
  return diffTrees(git, from, nameTree(start, replay));
}
