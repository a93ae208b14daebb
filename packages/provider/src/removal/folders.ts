// How a worktree's two folders go: the checkout, and its registration in the clone. Each goes by one rename.
import { chmodSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deleteTree, findMkdirCause, hasCode, randomId, removeIfEmpty } from '@coppice/core';
import { makeScratch, type Present, type Run, withRepositoryLock } from '@coppice/store';
import { recycleFolder } from '../pool/recycle.ts';
import { moveAside } from '../pool/removed-folder.ts';

/** The folder becomes a spare if it may and the pool has room. Otherwise it is moved aside to be deleted. */
export function removeCheckout(run: Run, place: Present, { mayReuse }: { mayReuse: boolean }): void {
  // A read-only folder cannot be moved into another.
  const { mode } = statSync(place.path);
  if ((mode & 0o200) === 0) chmodSync(place.path, mode | 0o200);
  if (mayReuse && recycleFolder(run, place)) return;
  try {
    moveAside(run.clone.context.home, place.path);
  } catch (error) {
    // The worktree is on another file system than the home, or there is no room to make a folder.
    if (!hasCode(findMkdirCause(error), 'EXDEV', 'ENOSPC')) throw error;
    const beside = `${place.path}.removed-${randomId()}`;
    renameSync(place.path, beside);
    deleteTree(beside);
  }
}

/** Git never sees half a registration. `git worktree prune` is no use here: it would remove other people's too. */
export async function removeRegistration(run: Run, gitDir: string): Promise<void> {
  const aside = join(makeScratch(run), 'registration');
  await withRepositoryLock(run.clone, run.runId, () => {
    run.lease.assertHeld();
    renameSync(gitDir, aside);
    removeIfEmpty(dirname(gitDir));
  });
}
