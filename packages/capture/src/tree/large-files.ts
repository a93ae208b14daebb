// Git LFS keeps a file's content outside git's objects. `git lfs prune` can delete what is only staged, and a power
// cut can damage it, and git stores neither again while the file in the worktree looks unchanged.

import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { ignoreCodes, isPresent, readIfPresent, removeFile, statIfPresent } from '@coppice/core';
import { diffTrees, type GitConfig, hashFile, isFileMode, readLargeFilePointers, resolveCommit } from '@coppice/git';
import { objectsMissing } from '@coppice/store';
import { UNREADABLE } from '../sidecars/folders.ts';
import type { Checkout } from './private-index.ts';

const LARGEST_POINTER = 1024;

/** Content in the LFS store, with the path in the worktree that has it too. */
export interface LargeFile {
  path: string;
  stored: string;
  size: number;
}

/** Undefined where LFS is not used. The whole store may have been deleted, so the attributes count too. Starts no process. */
export function findLfsStore({ git, gitDir }: Checkout, config: GitConfig, folders: Set<string>): string | undefined {
  const commonDir = resolve(gitDir, readIfPresent(join(gitDir, 'commondir'))?.trim() ?? '.');
  const store = resolve(commonDir, config.get('lfs.storage') ?? 'lfs');
  if (isPresent(store)) return store;
  if (!config.has('filter.lfs.clean') && !config.has('filter.lfs.process')) return undefined;
  const files = [`${commonDir}/info/attributes`, ...['.', ...folders].map((at) => `${git.cwd}/${at}/.gitattributes`)];
  const namesLfs = (file: string): unknown =>
    ignoreCodes(UNREADABLE, () => statIfPresent(file)?.isFile() && readIfPresent(file)?.includes('filter=lfs'));
  return files.some(namesLfs) ? store : undefined;
}

/** Stores again the lost or damaged content of the files that changed since `start`. */
export async function restoreLfs(checkout: Checkout, store: string, start: string, tree: string): Promise<LargeFile[]> {
  const { git, prefix } = checkout;
  const base = (await resolveCommit(git, start)) ?? (await resolveCommit(git, 'HEAD'));
  const changes = base ? (await diffTrees(git, base, tree)).filter(({ mode }) => isFileMode(mode)) : [];
  const blobs = changes.map(({ oid }) => oid);
  const pointers = await readLargeFilePointers(git, blobs);
  const byBlob = new Map(pointers.map((pointer) => [pointer.oid, pointer]));
  const files: LargeFile[] = [];
  for (const { path, oid } of changes) {
    const pointer = byBlob.get(oid);
    if (!pointer || !holdsContent(join(git.cwd, path), pointer.size)) continue;
    const file = { path: prefix + path, stored: join(store, 'objects', pointer.file), size: pointer.size };
    if (!isStored(file) || !(await matchesItsName(file.stored))) {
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

/** LFS names content by its SHA-256. */
async function matchesItsName(stored: string): Promise<boolean> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(stored)) hash.update(chunk);
  return hash.digest('hex') === basename(stored);
}

function isStored({ stored, size }: LargeFile): boolean {
  return statIfPresent(stored)?.size === size;
}

/** Where the content was never fetched, the file is the pointer itself, which may happen to have the same size. */
function holdsContent(file: string, size: number): boolean {
  if (statIfPresent(file)?.size !== size) return false;
  return size > LARGEST_POINTER || !readIfPresent(file)?.startsWith('version https://');
}
