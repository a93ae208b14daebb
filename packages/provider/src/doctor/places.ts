import { accessSync, constants, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  count,
  formatBytes,
  isPresent,
  listFolder,
  listRecordFiles,
  messageOf,
  readRecord,
  removeFile,
  statIfPresent,
} from '@coppice/core';
import { branchRef, isIndexWhole, isRefFileWhole } from '@coppice/git';
import { type Clone, type Context, cloneAt, STORED, worktreeRecords } from '@coppice/store';
import type { Problem } from './problem.ts';
import { unreadableRecord } from './records.ts';
import { isOrphaned } from './relink.ts';

const LITTLE_ROOM = 10 * 1024 * 1024;
const STALE_LOCK_MS = 60_000;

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

/** Any git may own these locks, so nothing proves that one is stale and Coppice leaves it. */
export function checkGitLocks(clone: Clone): Problem[] {
  const branches = worktreeRecords.list(clone).records.map(({ branch }) => branchRef(branch));
  return ['packed-refs', 'reftable/tables.list', ...branches]
    .map((name) => join(clone.commonDir, `${name}.lock`))
    .filter((path) => Date.now() - (statIfPresent(path)?.mtimeMs ?? Date.now()) > STALE_LOCK_MS)
    .map((path) => ({
      problem: 'git-lock',
      message: `${path} is over a minute old, and keeps git from changing refs.`,
      hint: 'If no git command is running in this clone, delete that file.',
      path,
    }));
}

/** The HEAD and the index of the user's own checkout are not Coppice's to write. */
export function checkOwnCheckout({ commonDir }: Clone): Problem[] {
  const [head, index] = [join(commonDir, 'HEAD'), join(commonDir, 'index')];
  const damaged = (path: string, hint: string): Problem[] => [
    { problem: 'clone', message: `${path} is damaged.`, hint, path },
  ];
  if (!isRefFileWhole(head))
    return damaged(head, 'Write `ref: refs/heads/BRANCH` into it, with the branch that you were on.');
  return isPresent(index) && !isIndexWhole(index) ? damaged(index, 'Delete it, and `git reset` builds it again.') : [];
}

/** Clones that the home remembers and that are no longer there. `only` narrows the check to the records of these. */
export function checkKnownClones(context: Context, only: readonly Clone[] | undefined): Problem[] {
  const folder = join(context.home, 'clones');
  return listRecordFiles(folder)
    .filter((name) => !only || only.some(({ key }) => name === `${key}.json`))
    .flatMap((name): Problem[] => {
      const file = join(folder, name);
      const forget = (): undefined => void removeFile(file);
      try {
        const known = readRecord(file, STORED.clone);
        return known && !isPresent(known.commonDir) ? checkLostClone(cloneAt(context, known.commonDir)) : [];
      } catch (error) {
        return [unreadableRecord(error, file, 'deletes it; the next run in that clone writes it anew.', forget)];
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
