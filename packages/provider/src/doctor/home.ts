import { accessSync, constants, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  count,
  deleteTree,
  findMountIn,
  formatBytes,
  fsPath,
  hasCode,
  isPresent,
  listFolder,
  listOwnFolders,
  listRecordFiles,
  messageOf,
  readEntries,
  readRecord,
  statIfPresent,
} from '@coppice/core';
import { type Clone, type Context, cloneAt, type DoctorOptions, removedFolder, STORED } from '@coppice/store';
import { isOrphaned } from './links.ts';
import type { Problem } from './problem.ts';
import { deletable } from './records.ts';

const LITTLE_ROOM = 10 * 1024 * 1024;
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

/** The folder need not exist yet. */
export function checkStorage(path: string): Problem[] {
  if (!isPresent(path)) return checkStorage(dirname(path));
  try {
    if (!statSync(path).isDirectory()) throw new Error('it is not a folder');
    accessSync(path, constants.W_OK);
  } catch (error) {
    const message = `Coppice cannot write to ${path} (${messageOf(error)}).`;
    const hint = 'Make it a writable folder. If it is the home, COPPICE_HOME can name another.';
    return [{ problem: 'not-writable', message, hint, path }];
  }
  const { bavail, bsize, blocks } = statfsSync(path);
  if (blocks === 0 || bavail * bsize >= LITTLE_ROOM) return [];
  const message = `The disk of ${path} has only ${formatBytes(bavail * bsize)} free.`;
  return [{ problem: 'disk-full', message, hint: 'Free some space, as with `coppice prune --all`.', path }];
}

/** Clones that the home remembers and that are no longer there. `only` narrows the check to the records of these. */
export function checkKnownClones(context: Context, only: readonly Clone[] | undefined): Problem[] {
  const folder = join(context.home, 'clones');
  const names = listRecordFiles(folder).filter((name) => !only || only.some(({ key }) => name === `${key}.json`));
  return names.flatMap((name) => {
    const file = join(folder, name);
    try {
      const known = readRecord(file, STORED.clone);
      return known && !isPresent(known.commonDir) ? checkLostClone(cloneAt(context, known.commonDir)) : [];
    } catch (error) {
      return deletable(error, file, 'the next run in that clone writes it anew.');
    }
  });
}

function checkLostClone({ context, key, root }: Clone): Problem[] {
  const path = join(context.home, 'worktrees', key);
  const orphans = listFolder(path).filter((name) => isOrphaned(join(path, name)));
  if (orphans.length === 0) return [];
  const message = `The clone at ${root} was moved or deleted, and ${path} still has ${count(orphans.length, 'worktree')} of it.`;
  const hint =
    'If it was moved, run `coppice doctor --fix` in it. Otherwise take what you need and delete that folder.';
  return [{ problem: 'lost-clone', message, hint, path }];
}
