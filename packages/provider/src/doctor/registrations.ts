import { basename } from 'node:path';
import { listRegistrations } from '@coppice/git';
import {
  type Clone,
  isLockedByUser,
  listRecordKeys,
  lockRegistration,
  readMark,
  worktreeRecords,
} from '@coppice/store';
import type { Problem } from './problem.ts';

/** Worktrees that Coppice locked, and then lost the record of. */
export function checkUnrecorded(clone: Clone): Problem[] {
  // Read before the records, since a record is written before its registration.
  const registrations = listRegistrations(clone.commonDir);
  const keys = listRecordKeys(clone);
  const ids = worktreeRecords.list(clone).records.map(({ id }) => id);
  return registrations.flatMap(({ gitDir, path, lockReason }) => {
    const id = readMark(gitDir);
    if (!path || !id || ids.includes(id) || keys.has(basename(path))) return [];
    if (lockReason === undefined || isLockedByUser(gitDir)) return [];
    return {
      problem: 'lost-record',
      message: `Coppice made ${path} and no longer has a record of it.`,
      hint: '`coppice doctor --fix` unlocks it. With all its files, it is then an ordinary worktree that you end with git.',
      path,
      repair: () => void lockRegistration(gitDir, undefined),
    };
  });
}
