import { join } from 'node:path';
import { deleteTree, findMountIn, isPresent, listOwnFolders, messageOf } from '@coppice/core';
import { removedFolder } from '@coppice/store';
import type { Problem } from './problem.ts';

/** Only trying tells what cannot be deleted. Any command may delete these, so it is tried without `fix` too. */
export function checkRemains(home: string): Problem[] {
  return listOwnFolders(removedFolder(home)).flatMap((name) => {
    const path = join(removedFolder(home), name);
    const found = (why: string, hint: string): Problem[] => [
      {
        problem: 'undeletable-remains',
        message: `${path} is left of a removed worktree, and cannot be deleted: ${why}`,
        hint,
        path,
      },
    ];
    // What is mounted there was never the worktree's.
    const mount = findMountIn(path);
    if (mount) return found(`${mount} is a mount point.`, 'Unmount it, then run `coppice doctor` again.');
    try {
      deleteTree(path);
      return [];
    } catch (error) {
      const hint =
        'It holds no work. Delete it as the user who owns it, as with `sudo rm -rf`; an immutable file first needs `chattr -i`.';
      return isPresent(path) ? found(messageOf(error), hint) : [];
    }
  });
}
