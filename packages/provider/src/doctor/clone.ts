// Damage to the clone that only the user can repair.
import { join, resolve } from 'node:path';
import { isPresent, listNames, printable, readIfPresent, realPath, statIfPresent } from '@coppice/core';
import { branchRef, isIndexWhole, isRefFileWhole, listLooseRefs } from '@coppice/git';
import { type Clone, worktreeRecords } from '@coppice/store';
import type { Problem } from './problem.ts';

const STALE_LOCK_MS = 60_000;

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

/** Damage that makes sound work look lost. A repair could then do harm, so none is made while it lasts. */
export function checkReachable({ commonDir }: Clone): Problem[] {
  return [...checkAlternates(join(commonDir, 'objects'), new Set()), ...checkPackedRefs(commonDir)];
}

/** An alternate is another folder of objects that the repository borrows from. It may have alternates of its own. */
function checkAlternates(objects: string, seen: Set<string>): Problem[] {
  const file = join(objects, 'info', 'alternates');
  const lines = readIfPresent(file)?.match(/^[^#"\n].*/gm) ?? [];
  return lines.flatMap((line) => {
    const path = realPath(resolve(objects, line));
    if (seen.has(path)) return [];
    if (isPresent(path)) return checkAlternates(path, seen.add(path));
    return {
      problem: 'missing-objects',
      message: `The clone borrows objects from ${printable(path)}, which is not there.`,
      hint: `Bring it back. If it is gone for good, delete its line in ${file}. Then run \`coppice doctor\` again.`,
      path: file,
    };
  });
}

/** Git takes an empty file for one with no refs, so only the logs show that some are gone. */
function checkPackedRefs(commonDir: string): Problem[] {
  const [path, logs] = [join(commonDir, 'packed-refs'), join(commonDir, 'logs')];
  const lost = readIfPresent(path) === '' ? listLooseRefs(logs).filter((ref) => !isPresent(join(commonDir, ref))) : [];
  if (lost.length === 0) return [];
  const hint =
    `Run no \`git gc\`. Restore the file from a backup, or make each ref again at the second commit on the last line of ` +
    `its log in ${logs}. Tags have no log. Then delete the empty file, and run \`coppice doctor\` again.`;
  return [
    { problem: 'damaged-ref', message: `${path} is empty, and these refs are gone: ${listNames(lost)}.`, hint, path },
  ];
}
