import { join } from 'node:path';
import { deleteTree, isInside, isPresent, messageOf, readIfPresent, realPath } from '@coppice/core';
import { listOwnFolders } from '@coppice/core/own-entries';
import { removedFolder } from '../clone/layout.ts';
import type { Problem } from './problem.ts';

/** Only trying tells what cannot be deleted. Any command may delete these, so it is tried without `fix` too. */
export function checkRemains(home: string): Problem[] {
  const mounts = listMountPoints();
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
    const mount = mounts.find((point) => isInside(join(realPath(removedFolder(home)), name), point));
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

/** None where the system is not Linux. proc(5) describes the file. */
function listMountPoints(): string[] {
  const lines = readIfPresent('/proc/self/mountinfo')?.split('\n') ?? [];
  const decode = (field: string): string =>
    field.replace(/\\([0-7]{3})/g, (_all, code: string) => String.fromCharCode(Number.parseInt(code, 8)));
  return lines.flatMap((line) => line.split(' ').slice(4, 5).map(decode));
}
