// What was last applied of a branch is noted beside its worktree while it has one, and then in its delivery record.

import { attempt, ifPresent, readRecord, replaceRecord } from '@coppice/core';
import type { Clone } from '../clone/clone.ts';
import { deliveryRecords, worktreeRecords } from '../clone/records.ts';
import type { AppliedNote } from '../formats/delivery.ts';
import { STORED, storedFile } from '../formats/table.ts';
import { holdBriefly, releaseHold } from './hold.ts';
import { locateWorktree } from './locate.ts';

/** Undefined if it is damaged too: that must not stand in the way of a delivery. */
export function readWorktreeNote(clone: Clone, branch: string): AppliedNote | undefined {
  const file = noteFile(clone, branch);
  return file === undefined ? undefined : attempt(() => readRecord(file, STORED.applied));
}

/** A delivery record is its holder's to write, and a worktree may have one for hours. */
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
