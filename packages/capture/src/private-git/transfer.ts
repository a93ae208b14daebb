// Brings objects from a private directory into the clone. No ref reaches them at first, so a gc there could take them.
// That is why they are looked for again once they are named, while the private directory still has them.
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, isPresent, readIfPresent, syncPaths } from '@coppice/core';
import {
  areObjectsWhole,
  findAbsentObjects,
  type Git,
  linkLargeFiles,
  linkPack,
  listNewObjects,
  listPackFiles,
  listPacks,
  sendObjects,
} from '@coppice/git';
import { isCollecting } from '@coppice/store';
import { addWarning, type PrivateDirectory, withScratch } from './layout.ts';

const ATTEMPTS = 5;

/**
 * Gives the clone what `tips` and the index of `from` reach, and calls `name`, which must make the clone reach them and
 * may be called again. The clone has all that `known` reaches.
 */
export async function withObjectsInClone<T>(
  own: PrivateDirectory,
  { from, tips, known }: { from: Git; tips: readonly string[]; known: readonly string[] },
  name: () => Promise<T>,
): Promise<T> {
  const { clone } = own;
  const objects = await listObjects(own, from, tips, known);
  linkPromisedPacks(own);
  linkLargeFiles(own.commonDir, clone.commonDir);
  const send = async (): Promise<boolean> => {
    const asPack = isCollecting(clone.commonDir);
    const wanted = asPack ? objects : await findAbsentObjects(clone.git, objects);
    if (wanted.length === 0) return false;
    await withScratch(own, (scratch) => sendObjects(own.git, clone.git, wanted, { scratch, asPack }));
    await syncPaths(clone.commonDir, listPackFiles(clone.commonDir));
    return true;
  };
  await send();
  await addShallowCommits(own, objects);
  for (let attempt = 1; ; attempt++) {
    try {
      const result = await name();
      await send();
      return result;
    } catch (error) {
      if (attempt === ATTEMPTS || !hasCode(error, 'OBJECTS_MISSING', 'GIT_FAILED') || !(await send())) throw error;
    }
  }
}

/** History ends where it ends for either of the two, or else `known` would seem to reach more than the clone has. */
function listObjects(own: PrivateDirectory, from: Git, tips: readonly string[], known: readonly string[]) {
  const trees = known.map((commit) => `${commit}^{tree}`);
  const ends = readShallow(own.clone.commonDir);
  if (ends.length === 0) return listNewObjects(from, tips, [...known, ...trees]);
  return withScratch(own, (scratch): Promise<string[]> => {
    const file = join(scratch, 'shallow');
    writeFileSync(file, formatShallow([...ends, ...readShallow(own.commonDir)]));
    return listNewObjects({ ...from, env: { ...from.env, GIT_SHALLOW_FILE: file } }, tips, [...known, ...trees]);
  });
}

/** In a partial clone, only a pack from the remote excuses the objects that it lacks. */
function linkPromisedPacks({ clone, commonDir }: PrivateDirectory): void {
  const [from, to] = [join(commonDir, 'objects'), join(clone.commonDir, 'objects')];
  for (const pack of listPacks(from)) if (isPresent(join(from, 'pack', `${pack}.promisor`))) linkPack(from, to, pack);
}

/** After a shallow fetch in the run, its work may rest on a commit whose parents neither of the two has. */
async function addShallowCommits(own: PrivateDirectory, objects: readonly string[]): Promise<void> {
  const { git, commonDir } = own.clone;
  const [had, sent] = [readShallow(commonDir), new Set(objects)];
  const added: string[] = [];
  for (const commit of readShallow(own.commonDir).filter((one) => sent.has(one) && !had.includes(one))) {
    if (!(await areObjectsWhole(git, [commit, '--not', '--all']))) added.push(commit);
  }
  if (added.length === 0) return;
  if (had.length === 0)
    addWarning(
      own,
      'The run built on a shallow fetch, so the clone is now shallow. `git fetch --unshallow` undoes that.',
    );
  // Git's own lock for the file.
  const lock = join(commonDir, 'shallow.lock');
  writeFileSync(lock, formatShallow([...readShallow(commonDir), ...added]), { flag: 'wx', flush: true });
  renameSync(lock, join(commonDir, 'shallow'));
}

export function readShallow(commonDir: string): string[] {
  return readIfPresent(join(commonDir, 'shallow'))?.match(/^[0-9a-f]{40,}$/gm) ?? [];
}

export function formatShallow(commits: readonly string[]): string {
  return Array.from(new Set(commits), (commit) => `${commit}\n`).join('');
}
