import { messageOf } from '@coppice/core';
import { equipmentRecords, type Run } from '@coppice/store';
import { readEquipment } from './equipment.ts';
import { deleteOrKeepFolders } from './kept-folders.ts';
import { stopRun } from './stop.ts';

/** Removes the state folder and TMPDIR of a worktree that is being removed. The task folder stays. */
export async function removeEquipment(run: Run): Promise<void> {
  if (readEquipment(run)?.stopped === false) await stopRun(run, undefined);
  const given = readEquipment(run);
  run.lease.assertHeld();
  try {
    if (given) deleteOrKeepFolders(run.clone.context, given);
  } catch (error) {
    run.warnings.push(`The run's state folder or TMPDIR could not be deleted: ${messageOf(error)}`);
  }
  equipmentRecords.remove(run.clone, run.branch);
}
