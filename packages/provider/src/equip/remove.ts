import { mkdirSync, readdirSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf, randomId } from '@coppice/core';
import { attempt } from '@coppice/lease/processes';
import { removedFolder } from '../clone/layout.ts';
import { deleteTree } from '../janitor/delete.ts';
import { startJanitor } from '../janitor/start.ts';
import type { Run } from '../run/hold.ts';
import { equipmentRecords, readEquipment } from './record.ts';
import { stopRun } from './stop.ts';

/** Up to this many files, deleting is quicker than starting a process to do it. */
const FEW_FILES = 300;

/** Removes the state folder and TMPDIR of a worktree that is being removed. The task folder stays. */
export async function removeEquipment(run: Run): Promise<void> {
  const given = readEquipment(run);
  if (given && !given.stopped) await stopRun(run, undefined);
  run.lease.assertHeld();
  // Only what bears the worktree's id, whatever a damaged record may say.
  for (const folder of given ? [given.folder, given.tmpDir].filter((path) => basename(path) === given.id) : []) {
    try {
      if (!holdsMany(folder) || !leaveToJanitor(folder, run.clone.context.home)) deleteTree(folder);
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
    const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    seen += entries.length;
    if (seen > FEW_FILES) return true;
    folders.push(...entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name)));
  }
  return false;
}

/** False if the folder cannot be moved, as from another file system. */
function leaveToJanitor(folder: string, home: string): boolean {
  try {
    mkdirSync(removedFolder(home), { recursive: true });
    renameSync(folder, join(removedFolder(home), randomId()));
  } catch {
    return false;
  }
  startJanitor(home);
  return true;
}
