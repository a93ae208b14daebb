import { basename } from 'node:path';
import { listRegistrations, type Registration } from '@coppice/git';
import { type Clone, readMark, type UnreadableRecord, type WorktreeRecord, worktreeRecords } from '@coppice/store';

/** A linked worktree that no readable record accounts for. It is foreign, unless its record is `unreadable`. */
export interface Unrecorded extends Registration {
  path: string;
  unreadable: UnreadableRecord | undefined;
}

/** All of a clone's linked worktrees. The records come oldest first. */
export function takeInventory(clone: Clone): {
  records: WorktreeRecord[];
  unreadable: UnreadableRecord[];
  unrecorded: Unrecorded[];
} {
  // Read before the records, since a record is written before its registration.
  const registrations = listRegistrations(clone.commonDir);
  const { records, unreadable } = worktreeRecords.list(clone);
  records.sort((one, other) => one.createdAt.localeCompare(other.createdAt));
  const unrecorded = registrations.flatMap(({ path, gitDir, lockReason }) => {
    const id = readMark(gitDir);
    if (!path || records.some((record) => record.id === id || record.path === path)) return [];
    return { path, gitDir, lockReason, unreadable: unreadable.find(({ key }) => key === basename(path)) };
  });
  return { records, unreadable, unrecorded };
}
