import { join } from 'node:path';
import { isPresent, messageOf } from '@coppice/core';
import type { LeaseStatus } from '@coppice/lease';
import {
  type Clone,
  effectivePlace,
  type Hold,
  holdBriefly,
  isLockedByUser,
  locateWorktree,
  type WorktreeRecord,
  worktreeRecords,
} from '@coppice/store';
import { withHold } from '../equipment/with-hold.ts';
import { recoverWorktree } from './recover.ts';

/** Clears the clone's other worktrees that are half-made or whose folder is gone. A failure is only logged. */
export async function clearStaleWorktrees({ clone, branch, warnings }: Hold): Promise<void> {
  for (const record of worktreeRecords.list(clone).records) {
    if (record.branch === branch) continue;
    try {
      if (needsClearing(clone, record) && !isUnseen(clone, record))
        warnings.push(...((await clearStale(clone, record)) ?? []));
    } catch (error) {
      clone.context.logger.warn({ branch: record.branch, error: messageOf(error) }, 'could not clear a worktree');
    }
  }
}

/** Returns the warnings, or undefined if a live holder has it. */
export async function clearStale(clone: Clone, { branch }: WorktreeRecord): Promise<string[] | undefined> {
  const hold = holdBriefly(clone, branch, 'clearing a worktree', (status) => mayRevoke(clone, branch, status));
  if (hold) await withHold(hold, recoverWorktree);
  return hold?.warnings;
}

/** A live run loses its lease if its folder was deleted under it, but not if the folder only cannot be seen from here. */
export function mayRevoke(clone: Clone, branch: string, { holder }: LeaseStatus): boolean {
  const record = worktreeRecords.read(clone, branch);
  if (record?.phase !== 'ready' || record.runId !== holder.runId) return false;
  if (effectivePlace(locateWorktree(clone, record), true) !== 'missing') return false;
  // A holder writes `removing` before it moves its folder, so this second look tells that apart from a deletion.
  return worktreeRecords.read(clone, branch)?.phase === 'ready';
}

export function needsClearing(clone: Clone, record: WorktreeRecord): boolean {
  if (record.phase !== 'ready') return true;
  if (record.commonDir === clone.commonDir && isPresent(join(record.path, '.git'))) return false;
  const { kind, gitDir } = locateWorktree(clone, record);
  // `git worktree lock` is how a user says that a folder is only away, as on an unplugged disk.
  return kind === 'missing' && !(gitDir && isLockedByUser(gitDir));
}

export function isUnseen(clone: Clone, record: WorktreeRecord): boolean {
  const place = locateWorktree(clone, record);
  return record.phase === 'ready' && place.kind === 'missing' && place.unseen;
}
