import { join } from 'node:path';
import { listFolder } from '@coppice/core';
import { removedFolder } from '../clone/layout.ts';
import { deleteTree } from './delete.ts';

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
