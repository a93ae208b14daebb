import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import {
  deleteTree,
  findMountIn,
  fsPath,
  hasCode,
  isPresent,
  listOwnFolders,
  messageOf,
  readEntries,
  statIfPresent,
} from '@coppice/core';
import { type DoctorOptions, removedFolder } from '@coppice/store';
import type { Problem } from './problem.ts';

const AS_ITS_OWNER =
  'It holds no work. Delete it as the user who owns it, as with `sudo rm -rf`; an immutable file first needs `chattr -i`.';

/** Remains that can be deleted are no problem, since the next janitor takes them. With `fix` they go at once. */
export function checkRemains(home: string, { fix }: DoctorOptions): Problem[] {
  return listOwnFolders(removedFolder(home)).flatMap((name) => {
    const path = join(removedFolder(home), name);
    const found = (why: string, hint: string): Problem => {
      const message = `${path} is left of a removed worktree, and cannot be deleted: ${why}`;
      return { problem: 'undeletable-remains', message, hint, path };
    };
    // What is mounted there was never the worktree's.
    const mount = findMountIn(path);
    if (mount) return found(`${mount} is a mount point.`, 'Unmount it, then run `coppice doctor --fix`.');
    try {
      if (fix) deleteTree(path);
      else checkDeletable(path);
      return [];
    } catch (error) {
      return isPresent(path) ? found(messageOf(error), AS_ITS_OWNER) : [];
    }
  });
}

/** Throws at an immutable file or folder, and at another user's folder that is closed to this one. */
function checkDeletable(path: string): void {
  const stats = statIfPresent(path);
  if (!stats || stats.isSymbolicLink()) return;
  let entries: { name: string }[] = [];
  try {
    accessSync(fsPath(path), constants.W_OK);
    if (stats.isDirectory()) entries = readEntries(path);
  } catch (error) {
    // A read-only file can be deleted, and a folder of one's own can be made writable. A janitor may be at work.
    const isOthersFolder = stats.isDirectory() && stats.uid !== process.getuid?.();
    if (hasCode(error, 'EPERM') || (isOthersFolder && !hasCode(error, 'ENOENT'))) throw error;
  }
  for (const { name } of entries) checkDeletable(join(path, name));
}
