import { join } from 'node:path';
import { readEntriesIfAllowed } from '@coppice/capture';
import { deleteTree, ignoreCodes } from '@coppice/core';
import { FEW_FILES, moveAside } from '../pool/removed-folder.ts';
import { deleteInBackground } from '../pool/start-janitor.ts';

/** Deletes a run's state folder or TMPDIR. A large one is left to a janitor. */
export function deleteRunFolder(home: string, folder: string): void {
  // A folder on another file system or a full disk cannot be moved, and is deleted in place.
  const cannotMove = ['EXDEV', 'ENOSPC', 'EDQUOT', 'EROFS', 'EACCES', 'EPERM', 'EBUSY', 'ENOENT'] as const;
  if (holdsMany(folder) && ignoreCodes(cannotMove, () => moveAside(home, folder))) deleteInBackground(home);
  else deleteTree(folder);
}

/** A private home may hold a package manager's whole cache. */
function holdsMany(top: string): boolean {
  const folders = [top];
  let seen = 0;
  for (const folder of folders) {
    const entries = readEntriesIfAllowed(folder);
    seen += entries.length;
    if (seen > FEW_FILES) return true;
    folders.push(...entries.filter(({ isFolder }) => isFolder).map(({ name }) => join(folder, name)));
  }
  return false;
}
