// Reads the usual worktree at the cost of one `git status`: only the changed files are stored, and only the folders on
// the way to them written. It gives what `readWorktree` would, and leaves whatever needs care to that.
import { join } from 'node:path';
import { allOf, isPresent, randomId, statIfPresent } from '@coppice/core';
import {
  applyEdits,
  changedPaths,
  type IndexEdit,
  isPlainIndexFile,
  listFilteredPaths,
  readFolders,
  readStatus,
  removalOf,
  storeFiles,
  writeChangedTree,
} from '@coppice/git';
import { sidecarMatcher } from '../sidecars/matcher.ts';
import { findRuleFifos, withFifoGuard } from '../tree/fifos.ts';
import { obstacle } from '../tree/obstacles.ts';
import type { WorktreeToRead } from '../tree/read-worktree.ts';

export interface QuickReading {
  head: string;
  /** Trees; null for one that is HEAD's. */
  files: string | null;
  index: string | null;
  hasStagedSidecar: boolean;
}

/** Returns the reason if the worktree must be read in full. */
export async function readQuickly({ git, gitDir, record, scratch }: WorktreeToRead): Promise<QuickReading | string> {
  if (findRuleFifos(git.cwd).length > 0) return 'a FIFO is in the way';
  const blocked = (files: string[]): Error => obstacle('A FIFO keeps git from reading it.', 'Remove it.', files);
  const isPlain = async (): Promise<boolean> =>
    isPresent(join(gitDir, 'index')) && isPlainIndexFile(join(gitDir, 'index'), record.startCommit);
  const [status, hasPlainIndex] = await allOf([withFifoGuard(git.cwd, blocked, () => readStatus(git)), isPlain()]);
  const { head, entries, deleted, modified } = status;
  if (!hasPlainIndex) return 'the index has submodules, conflicts or flags';
  if (!head || status.complained) return 'git found no HEAD, or complained';

  const isSidecar = sidecarMatcher(record);
  const untracked = status.untracked.filter((path) => !isSidecar(path));
  const paths = changedPaths({ ...status, untracked });
  if (paths.length === 0) return { head, files: null, index: null, hasStagedSidecar: false };
  const toRead = [...modified, ...untracked];
  const statOf = (path: string) => statIfPresent(join(git.cwd, path));
  const isOnlyFiles =
    toRead.every((path) => statOf(path)?.isFile()) &&
    !deleted.some(statOf) &&
    entries.every(({ mode }) => !/^1[26]/.test(mode));
  if (!isOnlyFiles) return 'a link, a repository or a special file has changed';

  const isModified = new Set(modified);
  const own = { ...git, indexFile: join(scratch, `index-${randomId()}`) };
  const [stored, folders, filtered] = await allOf([
    storeFiles(
      own,
      toRead,
      entries.filter(({ path }) => isModified.has(path)),
      head,
    ),
    readFolders(git, head, paths),
    listFilteredPaths(git, toRead),
  ]);
  if (filtered.length + stored.refused.length > 0) return 'a file goes through a filter, or git refuses its name';

  const write = async (edits: IndexEdit[]): Promise<string | null | undefined> => {
    const changes = applyEdits(folders, edits);
    return changes.length > 0 ? writeChangedTree(git, folders, changes, head) : null;
  };
  const removals = [...deleted, ...modified].map((path) => removalOf({ path, oid: head }));
  const [files, index] = await allOf([write([...entries, ...removals, ...stored.entries]), write(entries)]);
  if (files === undefined || index === undefined) return 'a file and a folder have one name';
  return { head, files, index, hasStagedSidecar: status.staged.some(isSidecar) };
}
