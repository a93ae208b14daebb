import { basename, join } from 'node:path';
import { deleteTree, messageOf, readEntries } from '@coppice/core';
import { attempt } from '@coppice/lease/processes';
import { FEW_FILES, moveAside } from '../janitor/chores.ts';
import { startJanitor } from '../janitor/start.ts';
import type { Run } from '../run/hold.ts';
import { equipmentRecords, readEquipment } from './record.ts';
import { stopRun } from './stop.ts';

/** Removes the state folder and TMPDIR of a worktree that is being removed. The task folder stays. */
export async function removeEquipment(run: Run): Promise<void> {
  const { home } = run.clone.context;
  const given = readEquipment(run);
  if (given && !given.stopped) await stopRun(run, undefined);
  run.lease.assertHeld();
  // Only what bears the worktree's id, whatever a damaged record may say.
  for (const folder of given ? [given.folder, given.tmpDir].filter((path) => basename(path) === given.id) : []) {
    try {
      // It cannot be moved from another file system.
      if (holdsMany(folder) && attempt(() => moveAside(home, folder))) startJanitor(home);
      else deleteTree(folder);
    } catch (error) {
      run.warnings.push(`${folder} could not be deleted: ${messageOf(error)}`);
    }
  }
  equipmentRecords.remove(run.clone, run.branch);
}

/** A private home may hold a package manager's whole cache. */
function holdsMany(top: string): boolean {
  const folders = [top];
  let seen = 0;
  for (const folder of folders) {
    const entries = attempt(() => readEntries(folder)) ?? [];
    seen += entries.length;
    if (seen > FEW_FILES) return true;
    folders.push(...entries.filter(({ isFolder }) => isFolder).map(({ name }) => join(folder, name)));
  }
  return false;
}
