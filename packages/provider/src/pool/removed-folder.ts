import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { deleteTree, fsPath, listFolder, randomId } from '@coppice/core';
import { removedFolder } from '@coppice/store';

/** Up to this many files, doing a chore is quicker than starting a process for it. */
export const FEW_FILES = 300;

/** Takes something out of the way in one step, for a janitor to delete. Returns where it is now. */
export function moveAside(home: string, path: string): string {
  const removed = join(removedFolder(home), randomId());
  mkdirSync(removedFolder(home), { recursive: true });
  renameSync(fsPath(path), removed);
  return removed;
}

/** Deletes what has been moved out of the way. Any number of processes may do so at once. */
export function emptyRemovedFolder(home: string): void {
  for (const name of listFolder(removedFolder(home))) {
    try {
      deleteTree(join(removedFolder(home), name));
    } catch {
      // It stays for the next janitor.
    }
  }
}
