// The proof that a ref holds work, which comes before anything that held that work is deleted.
//   1. The ref is set. From now on a garbage collection that starts leaves its objects alone.
//   2. Look for a collection that is under way. It may have read the refs earlier, and may delete loose objects yet.
//   3. Read every object. This comes after 2, so that it shows what a collection that has just ended took.
//   4. If 2 found one, copy the objects into a new pack, which that collection will not delete.
//   5. Sync the files of the objects and of the ref, and no others.
import { join } from 'node:path';
import { CoppiceError, hasCode, isPresent, printable, syncPaths } from '@coppice/core';
import {
  dropBrokenLogEntries,
  type Git,
  isAncestor,
  listLargeFiles,
  listPackFiles,
  listRefFiles,
  looseObjectFile,
  packObjects,
  type RefUpdate,
  readObjects,
  SYNCED_WRITES,
  updateRefs,
} from '@coppice/git';
import { listProcesses, readArguments } from '@coppice/processes';

export interface HeldWork {
  ref: string;
  /** The commit that the ref must reach. Left out, it is whatever the ref has now. */
  commit?: string | undefined;
  /** More refs, whose work is proved in the same steps. */
  otherRefs?: readonly string[];
}

type Move = Required<RefUpdate> & { to: string };

/**
 * Throws OBJECTS_MISSING unless the work is whole and on the disk. `git.gitDir` is the repository, and `known` are the
 * revisions that were there before the work. Returns the ids of the work's objects.
 */
export async function proveWork(git: Git, work: HeldWork, known: readonly string[]): Promise<Set<string>> {
  const { ref, commit, otherRefs = [] } = work;
  const refs = [ref, ...otherRefs];
  const gitDir = git.gitDir ?? git.cwd;
  const collecting = isCollecting(gitDir);
  const objects = await readObjects(git, [...refs, '--not', ...known]);
  if (!objects || (collecting && !(await packObjects(git, gitDir, objects)))) throw objectsMissing(ref);
  if (commit && !objects.includes(commit) && !(await isAncestor(git, commit, ref))) throw objectsMissing(ref);

  const loose = objects.map((oid) => looseObjectFile(gitDir, oid));
  const others = [...refs.flatMap((one) => listRefFiles(gitDir, one)), ...(await listLargeFiles(git, gitDir, objects))];
  const absent = new Set(await syncPaths(gitDir, [...loose, ...others]));
  if (loose.some((file) => absent.has(file))) await syncPaths(gitDir, listPackFiles(gitDir));
  return new Set(objects);
}

/** Moves a ref and proves its work. If that is not whole, the ref goes back. */
export async function moveRefDurably(git: Git, move: Move, reason: string, known: readonly string[]): Promise<void> {
  await updateRefs(withSyncedWrites(git), [move], reason);
  try {
    await proveWork(git, { ref: move.ref, commit: move.to }, known);
  } catch (error) {
    if (hasCode(error, 'OBJECTS_MISSING')) await takeBack(git, move);
    throw error;
  }
}

/** Undoes a move to a commit that is not whole. */
export async function takeBack(git: Git, { ref, from, to }: Move): Promise<void> {
  await updateRefs(withSyncedWrites(git), [{ ref, from: to, to: from }], 'take back');
  if (from !== null) await dropBrokenLogEntries(git, [ref]);
}

export function withSyncedWrites(git: Git): Git {
  return { ...git, settings: [...(git.settings ?? []), ...SYNCED_WRITES] };
}

/** `git gc` says so in a file. A bare `git prune` or `git repack` shows only as a process, in any repository. */
export function isCollecting(gitDir: string): boolean {
  if (isPresent(join(gitDir, 'gc.pid'))) return true;
  return [...listProcesses().values()].some(
    ({ pid, name }) =>
      /^git(-|$)/.test(name) && readArguments(pid).some((word) => /(^|git-)(prune|repack)$/.test(word)),
  );
}

export function objectsMissing(place: string): CoppiceError {
  return new CoppiceError('OBJECTS_MISSING', `Git objects of the work in ${printable(place)} are missing or damaged.`, {
    hint: 'If `git gc --prune=now` or `git prune` is running, let it finish. Otherwise run `coppice doctor --fix`.',
  });
}
