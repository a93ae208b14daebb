// What was last applied of a branch is noted beside its worktree while it has one, and then in its delivery record.

import { ifPresent, ignoreCodes, readRecord, replaceRecord } from '@coppice/core';
import type { Clone } from '../clone/clone.ts';
import { deliveryRecords, worktreeRecords } from '../clone/records.ts';
import type { AppliedNote } from '../formats/branch.ts';
import { STORED, storedFile } from '../formats/table.ts';
import { holdBriefly, releaseHold } from './hold.ts';
import { locateWorktree } from './locate.ts';

/** Undefined if there is none or it is damaged, which must not block a delivery. */
export function readWorktreeNote(clone: Clone, branch: string): AppliedNote | undefined {
  const file = noteFile(clone, branch);
  return file
    ? ignoreCodes(['RECORD_UNREADABLE', 'RECORD_TOO_NEW', 'EISDIR', 'EACCES'], () => readRecord(file, STORED.applied))
    : undefined;
}

/** Only a lease's holder may write a delivery record, and a run may hold the lease for hours. */
export function rememberApplied(clone: Clone, branch: string, applied: AppliedNote): void {
  const file = noteFile(clone, branch);
  if (file !== undefined) {
    ifPresent(() => replaceRecord(file, STORED.applied, applied));
    return;
  }
  const hold = deliveryRecords.read(clone, branch) && holdBriefly(clone, branch, 'coppice apply');
  if (!hold) return;
  try {
    const record = deliveryRecords.read(clone, branch);
    if (record) deliveryRecords.write(clone, { ...record, applied });
  } finally {
    releaseHold(hold);
  }
}

function noteFile(clone: Clone, branch: string): string | undefined {
  const record = worktreeRecords.read(clone, branch);
  const gitDir = record && locateWorktree(clone, record).gitDir;
  return gitDir && storedFile(STORED.applied, gitDir);
}
