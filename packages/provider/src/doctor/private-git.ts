import { hasUnsavedGit, listOrphanedGits, saveOrphanedGit, settlePrivateGit } from '@coppice/capture';
import { printable } from '@coppice/core';
import { type Clone, type Hold, worktreeRecords } from '@coppice/store';
import { stopRun } from '../equipment/stop.ts';
import { recoverWorktree } from '../recovery/recover.ts';
import { mayBeHeld, type Problem, underLease } from './problem.ts';

const PROBLEM = 'sandbox-commits';
const HINT = '`coppice doctor --fix` copies them to the clone, and names them.';

/** Commits that are only in a sandbox's own git directory, because its run was killed or its record is lost. */
export function checkPrivateGits(clone: Clone): Problem[] {
  const unsaved = worktreeRecords
    .list(clone)
    .records.filter((record) => record.phase === 'ready' && !mayBeHeld(clone, record.branch))
    .filter((record) => hasUnsavedGit({ clone, record }));
  return [
    ...unsaved.map(({ path, branch }) => ({
      problem: PROBLEM,
      message: `The sandbox of ${printable(branch)} may have commits that the clone lacks.`,
      hint: HINT,
      path,
      branch,
      repair: () => underLease(clone, branch, saveCommits),
    })),
    ...listOrphanedGits(clone).map((id) => ({
      problem: PROBLEM,
      message: `The sandbox of run ${printable(id)}, whose record is lost, may have commits that the clone lacks.`,
      hint: HINT,
      path: clone.store,
      repair: () => saveOrphanedGit(clone, id),
    })),
  ];
}

async function saveCommits(hold: Hold): Promise<void> {
  const worktree = await recoverWorktree(hold);
  if (!worktree) return;
  await stopRun(worktree.run, undefined);
  await settlePrivateGit(worktree.run);
}
