// Checks that objects exist, and finds the files that hold objects and refs, as gitrepository-layout(5) has them.
import { join } from 'node:path';
import { hasCode, isPresent, listFolder } from '@coppice/core';
import { type Git, readGit, readLines, runGit, wasKilled } from './run.ts';

/** Has git sync the objects and refs that it writes, so that a power cut leaves no empty one. */
export const SYNCED_WRITES: readonly string[] = ['core.fsync=loose-object,reference', 'core.fsyncMethod=batch'];
/** The Git LFS specification's limit. */
const LARGEST_POINTER = 1024;

/** Reads every object of `revisions` and returns their ids. Undefined if one is missing or damaged. */
export async function readObjects(git: Git, revisions: readonly string[]): Promise<string[] | undefined> {
  // A partial clone may lack what its remote has promised.
  const flags = ['--objects', '--no-object-names', '--verify-objects', '--missing=allow-promisor'];
  try {
    return await readLines(withoutReplacements(git), ['rev-list', ...flags, ...revisions, '--']);
  } catch (error) {
    if (hasCode(error, 'GIT_FAILED') && !wasKilled(error)) return undefined;
    throw error;
  }
}

export async function areObjectsWhole(git: Git, revisions: readonly string[]): Promise<boolean> {
  return (await readObjects(git, revisions)) !== undefined;
}

/** Writes the objects into a new pack. Returns false if one is missing. */
export async function packObjects(git: Git, gitDir: string, objects: readonly string[]): Promise<boolean> {
  const args = ['pack-objects', '--quiet', '--non-empty', '--window=0', join(gitDir, 'objects', 'pack', 'pack')];
  const input = objects.map((oid) => `${oid}\n`).join('');
  return (await runGit(git, args, { input, allow: [128] })).exitCode === 0;
}

/** Drops the entries of a ref's log whose objects are gone. With one of those, every later `git gc` would fail. */
export async function mendReflog(git: Git, ref: string): Promise<void> {
  const flags = ['--stale-fix', '--expire=never', '--expire-unreachable=never'];
  await runGit(git, ['reflog', 'expire', ...flags, '--', ref], { allow: 'any' });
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
  if (objects.length === 0 || !isPresent(store)) return [];
  const sizes = await readLines(git, ['cat-file', '--batch-check'], { input: `${objects.join('\n')}\n` });
  const small = sizes
    .map((line) => line.split(' '))
    .filter(([, type, size]) => type === 'blob' && Number(size) < LARGEST_POINTER);
  const text = await readGit(git, ['cat-file', '--batch'], { input: small.map(([oid]) => `${oid}\n`).join('') });
  return Array.from(text.matchAll(/^oid sha256:([0-9a-f]{64})$/gm), ([, oid = '']) =>
    join(store, oid.slice(0, 2), oid.slice(2, 4), oid),
  );
}

function withoutReplacements(git: Git): Git {
  return { ...git, env: { ...git.env, GIT_NO_REPLACE_OBJECTS: '1' } };
}

function listFiles(folder: string): string[] {
  return listFolder(folder).map((name) => join(folder, name));
}
