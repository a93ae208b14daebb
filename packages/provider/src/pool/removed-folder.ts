import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { deleteTree, fsPath, type Logger, listFolder, messageOf, randomId, silentLogger } from '@coppice/core';
import { removedFolder } from '@coppice/store';

/** Up to this many files, a scrub or a deletion is quicker than starting a janitor. */
export const FEW_FILES = 300;

/** Takes something out of the way in one step, for a janitor to delete. Returns where it is now. */
export function moveAside(home: string, path: string): string {
  const removed = join(removedFolder(home), randomId());
  mkdirSync(removedFolder(home), { recursive: true });
  renameSync(fsPath(path), removed);
  return removed;
}

/** Deletes what has been moved out of the way. Any number of processes may do so at once. */
export function emptyRemovedFolder(home: string, logger: Logger = silentLogger): void {
  for (const name of listFolder(removedFolder(home))) {
    try {
      deleteTree(join(removedFolder(home), name));
    } catch (error) {
      logger.debug({ name, why: messageOf(error) }, 'left a removed folder for the next janitor');
    }
  }
}
