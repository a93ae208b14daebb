// Git LFS keeps a file's content outside git's objects. `git lfs prune` can delete what is only staged, and a power
// cut can empty it, and git stores neither again while the file in the worktree looks unchanged.
import { join, resolve } from 'node:path';
import { isPresent, readIfPresent, removeFile, statIfPresent } from '@coppice/core';
import { diffTrees, type GitConfig, hashFile, readLargeFilePointers, resolveCommit } from '@coppice/git';
import { objectsMissing } from '@coppice/store';
import type { Checkout } from './private-index.ts';

const LARGEST_POINTER = 1024;

/** Content in the LFS store, with the path in the worktree that has it too. */
export interface LargeFile {
  path: string;
  stored: string;
  size: number;
}

/** Stores again the lost content of the files that changed since `start`. Starts no process where LFS is not used. */
export async function storeLargeFiles(
  { git, gitDir, prefix }: Checkout,
  config: GitConfig,
  start: string,
  tree: string,
): Promise<LargeFile[]> {
  const commonDir = resolve(gitDir, readIfPresent(join(gitDir, 'commondir'))?.trim() ?? '.');
  const store = resolve(commonDir, config.get('lfs.storage') ?? 'lfs');
  if (!isPresent(store)) return [];
  const base = (await resolveCommit(git, start)) ?? (await resolveCommit(git, 'HEAD'));
  const changes = base ? (await diffTrees(git, base, tree)).filter(({ mode }) => mode.startsWith('100')) : [];
  const pointers = await readLargeFilePointers(
    git,
    changes.map(({ oid }) => oid),
  );
  const byBlob = new Map(pointers.map((pointer) => [pointer.oid, pointer]));
  const files: LargeFile[] = [];
  for (const { path, oid } of changes) {
    const pointer = byBlob.get(oid);
    if (!pointer || !holdsContent(join(git.cwd, path), pointer.size)) continue;
    const file = { path: prefix + path, stored: join(store, 'objects', pointer.file), size: pointer.size };
    if (!isStored(file)) {
      removeFile(file.stored);
      // This runs LFS's filter, which stores the content.
      await hashFile(git, path, { write: true });
    }
    files.push(file);
  }
  requireLargeFiles(files);
  return files;
}

export function requireLargeFiles(files: readonly LargeFile[]): void {
  const lost = files.find((file) => !isStored(file));
  if (lost) throw objectsMissing(lost.path);
}

function isStored({ stored, size }: LargeFile): boolean {
  return statIfPresent(stored)?.size === size;
}

/** Where the content was never fetched, the file is the pointer itself, which may happen to have the same size. */
function holdsContent(file: string, size: number): boolean {
  if (statIfPresent(file)?.size !== size) return false;
  return size > LARGEST_POINTER || !readIfPresent(file)?.startsWith('version https://');
}
