// Checks that objects exist, keeps them from a gc, and finds the files that hold objects and refs.
import { join } from 'node:path';
import { hasCode, isPresent, listFolder } from '@coppice/core';
import { type Git, readGit, readLines, runGit, toLines, wasKilled } from './run.ts';

/** Has git sync the objects and refs that it writes, so that a power cut leaves no empty one. */
export const SYNCED_WRITES: readonly string[] = ['core.fsync=loose-object,reference', 'core.fsyncMethod=batch'];

/** Reads every object of `revisions` and returns their ids. Undefined if one is missing or damaged. */
export async function readObjects(git: Git, revisions: readonly string[]): Promise<string[] | undefined> {
  // A partial clone may lack what its remote has promised.
  const flags = ['--objects', '--no-object-names', '--verify-objects', '--missing=allow-promisor'];
  try {
    const env = { GIT_NO_REPLACE_OBJECTS: '1', GIT_NO_LAZY_FETCH: '1' };
    const objects = await readLines(git, ['rev-list', ...flags, ...revisions, '--'], { env });
    // With `--missing`, git 2.45 and later pass over a starting point that is missing.
    const tips = revisions.slice(0, revisions.includes('--not') ? revisions.indexOf('--not') : undefined);
    if (tips.length === 1 && objects.length > 0) return objects;
    const found = await readLines(git, ['cat-file', '--batch-check'], { input: toLines(tips), env });
    return found.some((line) => line.endsWith(' missing')) ? undefined : objects;
  } catch (error) {
    if (hasCode(error, 'GIT_FAILED') && !wasKilled(error)) return undefined;
    throw error;
  }
}

export async function areObjectsWhole(git: Git, revisions: readonly string[]): Promise<boolean> {
  return (await readObjects(git, revisions)) !== undefined;
}

/** Writes the objects into a new pack of the repository. Returns false if one is missing. */
export async function packObjects(git: Git, gitDir: string, objects: readonly string[]): Promise<boolean> {
  const args = [...packInto(gitDir), '--window=0'];
  return (await runGit(git, args, { input: toLines(objects), allow: [128] })).exitCode === 0;
}

/** Writes a pack whose name starts with `prefix`. */
export async function writePack(git: Git, objects: readonly string[], prefix: string): Promise<void> {
  await runGit(git, ['pack-objects', '--quiet', prefix], { input: toLines(objects) });
}

/**
 * Fails unless every object is there that `commits` add to `parent`. Call it once a ref reaches them, so that a later
 * gc keeps them. A gc that began earlier may still prune loose objects, so in that case they are packed.
 */
export async function keepNewObjects(
  git: Git,
  gitDir: string,
  commits: readonly string[],
  parent: string,
): Promise<void> {
  const isCollecting = isPresent(join(gitDir, 'gc.pid'));
  const args = isCollecting ? [...packInto(gitDir), '--revs'] : ['rev-list', '--quiet', '--objects', '--stdin'];
  await runGit(git, args.toSpliced(1, 0, '--missing=allow-promisor'), { input: toLines([...commits, `^${parent}`]) });
}

function packInto(gitDir: string): string[] {
  return ['pack-objects', '--quiet', '--non-empty', join(gitDir, 'objects', 'pack', 'pack')];
}

export function looseObjectFile(gitDir: string, oid: string): string {
  return join(gitDir, 'objects', oid.slice(0, 2), oid.slice(2));
}

export function listPackFiles(gitDir: string): string[] {
  return listFiles(join(gitDir, 'objects', 'pack')).filter((file) => /\.(pack|idx)$/.test(file));
}

/** The files that may hold a ref. Not all of them exist. */
export function listRefFiles(gitDir: string, ref: string): string[] {
  const tables = listFiles(join(gitDir, 'reftable'));
  if (tables.length > 0) return tables;
  return isPresent(join(gitDir, ref)) ? [join(gitDir, ref), join(gitDir, 'logs', ref)] : [join(gitDir, 'packed-refs')];
}

/** The files of Git LFS that these objects point at. */
export async function listLargeFiles(git: Git, gitDir: string, objects: readonly string[]): Promise<string[]> {
  const store = join(gitDir, 'lfs', 'objects');
  return isPresent(store) ? (await readLargeFilePointers(git, objects)).map(({ file }) => join(store, file)) : [];
}

function listFiles(folder: string): string[] {
  return listFolder(folder).map((name) => join(folder, name));
}

/** What Git LFS commits in place of a file's content. */
export interface LargeFilePointer {
  /** The id of the pointer's blob. */
  oid: string;
  /** The content's path in LFS's `objects` folder, and its size. */
  file: string;
  size: number;
}

/** The Git LFS specification's limit. */
const LARGEST_POINTER = 1024;
const POINTER = /^(\w+) blob \d+\nversion \S+\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\nsize (\d+)$/gm;

/** Those of `objects` that are here and are pointers. */
export async function readLargeFilePointers(git: Git, objects: readonly string[]): Promise<LargeFilePointer[]> {
  if (objects.length === 0) return [];
  // `cat-file` would fetch what a partial clone lacks, and fail without the remote. This walks no commit or tree.
  const flags = ['--objects', '--no-object-names', '--no-walk', '--filter=tree:0', '--missing=allow-any'];
  const present = await readLines(git, ['rev-list', ...flags, '--ignore-missing', '--stdin'], {
    input: toLines(objects),
  });
  const sizes = await readLines(git, ['cat-file', '--batch-check'], { input: toLines(present) });
  const small = sizes
    .map((line) => line.split(' '))
    .filter(([, type, size]) => type === 'blob' && Number(size) < LARGEST_POINTER);
  const text = await readGit(git, ['cat-file', '--batch'], { input: toLines(small.map(([oid = '']) => oid)) });
  return Array.from(text.matchAll(POINTER), ([, oid = '', hash = '', size]) => ({
    oid,
    file: `${hash.slice(0, 2)}/${hash.slice(2, 4)}/${hash}`,
    size: Number(size),
  }));
}
