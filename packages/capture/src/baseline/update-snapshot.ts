// Builds a snapshot from the `git status` that showed the cached one to be out of date, so that git scans only once.
import { join } from 'node:path';
import { statIfPresent } from '@coppice/core';
import {
  diffTrees,
  type Git,
  hasObject,
  isFileMode,
  listFiles,
  setEntries,
  stagePaths,
  type TreeChange,
  unstagePaths,
  withoutLazyFetch,
  writeTree,
} from '@coppice/git';
import { hasGitEntry } from '../tree/linked-folders.ts';
import { type Checkout, withPrivateIndex } from '../tree/private-index.ts';
import type { SnapshotJob } from './job.ts';
import { isPlain, leaveOut, type Snapshot, withEdits } from './snapshot.ts';
import type { CacheCheck } from './snapshot-cache.ts';
import { withoutSpecialFiles } from './special-files.ts';
import { stampIndex } from './stamps.ts';
import { chooseUntracked } from './untracked.ts';

/** Reading this much takes about as long as the two git processes that avoid it. Each file counts as a block. */
const WORTH_REUSING_BYTES = 1024 * 1024;
const BLOCK_BYTES = 4096;

/** Gives what `snapshotCheckout` would, or undefined where that cannot be relied on. Writes objects and nothing else. */
export async function updateSnapshot(
  checkout: Checkout,
  head: string,
  job: SnapshotJob,
  check: CacheCheck,
): Promise<Snapshot | undefined> {
  const status = await check.status;
  if (status?.head !== head || status.complained) return undefined;
  const git = await withPrivateIndex(checkout, job.scratch);
  if (stampIndex(checkout.gitDir).text !== check.index) return undefined;
  if (check.index !== check.cached.index && !isPlain(await listFiles(git, { untracked: false }))) return undefined;

  const untracked = chooseUntracked(checkout, status, job);
  const known = await findKnownBlobs(git, check, untracked);
  await unstagePaths(git, status.deleted);
  await setEntries(git, [...known.values()]);
  const modified = withoutSpecialFiles(checkout, status.modified, job);
  job.refused.push(...(await stagePaths(git, [...modified, ...untracked.filter((path) => !known.has(path))])));
  const tree = await writeTree(git);

  const changes = await diffTrees(git, head, tree);
  if (changes.some(({ path, mode }) => !isFileMode(mode) && hasGitEntry(git.cwd, path))) return undefined;
  const captured = await withEdits(git, head, { tree, changes }, leaveOut(checkout, changes, job), job);
  return { ...captured, hasGitlinks: false, untracked: status.untracked };
}

/** The untracked files that the last snapshot has as they are now, if that saves reading much. */
async function findKnownBlobs(
  git: Git,
  { cached, unchanged }: CacheCheck,
  untracked: readonly string[],
): Promise<Map<string, TreeChange>> {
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
