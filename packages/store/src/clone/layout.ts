// Where things are kept. docs/safety.md describes each.
import { join } from 'node:path';
import { nameWithHash } from '@coppice/core';
import type { Clone } from './clone.ts';

/** Names a branch's folder, lease and records. */
export function branchKey(branch: string): string {
  return nameWithHash(branch);
}

export function worktreePath({ context, key }: Clone, branch: string): string {
  return join(context.home, 'worktrees', key, branchKey(branch));
}

export function leasesFolder({ store }: Clone): string {
  return join(store, 'leases');
}

export function leaseSlot(clone: Clone, branch: string): string {
  return join(leasesFolder(clone), branchKey(branch));
}

/** Private indexes and logs. Only the holder of the branch's lease uses it. */
export function scratchFolder({ store }: Clone, branch: string): string {
  return join(store, 'scratch', branchKey(branch));
}

/** Whatever is in here may be deleted by anyone at any time. */
export function removedFolder(home: string): string {
  return join(home, 'removed');
}

/** Has a folder for each clone, in that one for each branch, and in that one for each background run. */
export function logsFolder(home: string): string {
  return join(home, 'logs');
}

export function logFolder({ context, key }: Clone, branch: string, runId = ''): string {
  return join(logsFolder(context.home), key, branchKey(branch), runId);
}

export function trashFolder(home: string): string {
  return join(home, 'trash');
}
