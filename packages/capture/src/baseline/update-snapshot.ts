// Builds a snapshot from HEAD and the paths that `git status` lists, so that its cost follows the change.
//   1. A path that is only staged is as the index has it, and a deleted one goes.
//   2. Git stores the modified and untracked files, while the folders of HEAD that lead to them are read.
//   3. Take out what must not be replayed, and write those folders again.
import { join } from 'node:path';
import { allOf, randomId, statIfPresent } from '@coppice/core';
import {
  applyEdits,
  type Git,
  hasObject,
  isFileMode,
  isPlainIndex,
  readFolders,
  removalOf,
  storeFiles,
  type TreeChange,
  withoutLazyFetch,
  writeChangedTree,
} from '@coppice/git';
import { hasGitEntry } from '../tree/links.ts';
import { chooseUntracked, type SnapshotJob } from './job.ts';
import { leaveOut, type Snapshot } from './snapshot.ts';
import type { CacheCheck } from './snapshot-cache.ts';
import { withoutSpecialFiles } from './special-files.ts';
import type { Watch } from './watch.ts';

/** Reading this much takes about as long as the git process that avoids it. Each file counts as a block. */
const WORTH_REUSING_BYTES = 1024 * 1024;
const BLOCK_BYTES = 4096;

/** Gives what `snapshotCheckout` would. Undefined where the status cannot be relied on. */
export async function updateSnapshot(watch: Watch, job: SnapshotJob, check: CacheCheck): Promise<Snapshot | undefined> {
  const { git, head } = watch;
  const scan = await check.scan;
  if (scan?.status.head !== head || scan.status.complained || scan.indexStamp !== watch.indexStamp) return undefined;
  if (scan.indexStamp !== check.cached.index && !isPlainIndex(scan.index, head)) return undefined;
  const { status } = scan;

  const untracked = chooseUntracked(watch, status, job);
  const known = await findKnownBlobs(git, check, untracked);
  const modified = new Set(withoutSpecialFiles(watch, status.modified, job));
  const toRead = [...modified, ...untracked.filter((path) => !known.has(path))];
  const staged = status.entries.filter(({ path }) => modified.has(path));
  const [{ entries, refused }, folders] = await allOf([
    storeFiles({ ...git, indexFile: join(job.scratch, `index-${randomId()}`) }, toRead, staged, head),
    readFolders(git, head, [...status.entries.map(({ path }) => path), ...untracked]),
  ]);
  job.refused.push(...refused);

  const removals = [...status.deleted, ...modified].map((path) => removalOf({ path, oid: head }));
  const found = applyEdits(folders, [...status.entries, ...removals, ...known.values(), ...entries]);
  if (found.some(({ path, mode }) => !isFileMode(mode) && hasGitEntry(git.cwd, path))) return undefined;
  const leftOut = new Set(leaveOut(watch, found, job).map(({ path }) => path));
  const changes = found.filter(({ path }) => !leftOut.has(path));
  const tree = changes.length > 0 ? await writeChangedTree(git, folders, changes, head) : `${head}^{tree}`;
  return tree === undefined ? undefined : { tree, changes, hasGitlinks: false, untracked: status.untracked };
}

/** The untracked files that the last snapshot has as they are now, if that saves reading much. */
async function findKnownBlobs(git: Git, check: CacheCheck, untracked: string[]): Promise<Map<string, TreeChange>> {
  const { cached, unchanged } = check;
  const wanted = new Set(untracked);
  // Any other mode may have come from the index, which no longer has the file.
  const known = unchanged.filter(
    ({ path, status, mode }) => status === 'added' && mode === '100644' && wanted.has(path),
  );
  const sizeOf = ({ path }: TreeChange): number => Math.max(statIfPresent(join(git.cwd, path))?.size ?? 0, BLOCK_BYTES);
  if (known.reduce((bytes, change) => bytes + sizeOf(change), 0) < WORTH_REUSING_BYTES) return new Map();

  // Git keeps a tree's blobs for as long as it keeps the tree.
  const valid = await hasObject(withoutLazyFetch(git), cached.tree);
  git.logger.debug({ blobs: known.length, reused: valid }, 'looked for the blobs of the cached snapshot');
  return new Map(valid ? known.map((change) => [change.path, change]) : []);
}
