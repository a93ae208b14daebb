import { closeSync, constants, copyFileSync, fstatSync, openSync, readSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, statIfPresent } from '@coppice/core';
import { type Git, readFields, readGit, runGit, toFields } from './run.ts';

/** A mode of all zeros removes the path. */
export interface IndexEdit {
  path: string;
  mode: string;
  oid: string;
}

/**
 * Copies an index with its mtime. Git re-reads each file that is as new as the index, since its stat data could hide
 * a second edit; a copy with a fresh mtime would have it trust them all. Returns false if there is no index.
 * The copy is no newer than `latestMs`.
 */
export function copyIndex(from: string, to: string, latestMs = Number.POSITIVE_INFINITY): boolean {
  // Read first and rounded down: an older stamp only makes git more careful.
  const stats = ifPresent(() => statSync(from));
  if (!stats) return false;
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  const seconds = Math.floor(Math.min(stats.mtimeMs, latestMs) / 1000);
  utimesSync(to, seconds, seconds);
  return true;
}

/** Node frees a buffer late, and a run reads a large index about ten times. */
const idleBuffers: WeakRef<Buffer>[] = [];
/** Lets a buffer also take an index that has grown a little. */
const SPARE_BYTES = 256 * 1024;

/** The bytes are valid only until `use` returns. */
export function withIndexBytes<T>(file: string, use: (bytes: Buffer) => T): T {
  const descriptor = openSync(file, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const idle = idleBuffers.pop()?.deref();
    const buffer = idle && idle.length >= size ? idle : Buffer.allocUnsafeSlow(size + SPARE_BYTES);
    let length = 0;
    for (let read = 1; read > 0 && length < size; length += read)
      read = readSync(descriptor, buffer, length, size - length, length);
    const result = use(buffer.subarray(0, length));
    idleBuffers.push(new WeakRef(buffer));
    return result;
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Has the next git trust the stat data of files that are as new as the index, instead of reading them all again.
 * Only for files that nothing else can have written to, and only just before a command that rewrites the index.
 */
export function trustIndex(file: string): void {
  const seconds = statSync(file).mtimeMs / 1000 + 2;
  utimesSync(file, seconds, seconds);
}

/** Makes the index hold what the working tree has at each path, which may be nothing. Returns those that git refuses. */
export async function stagePaths(git: Git, paths: readonly string[]): Promise<string[]> {
  // Of a name such as `.Git/x` it only complains.
  if (!(await updateIndex(git, ['--add', '--remove', '--replace'], paths))) return [];
  const staged = new Set(await listIndexPaths(git));
  return paths.filter((path) => !staged.has(path) && statIfPresent(join(git.cwd, path))?.isDirectory() === false);
}

export function listIndexPaths(git: Git): Promise<string[]> {
  return readFields(git, ['ls-files', '-z']);
}

export async function unstagePaths(git: Git, paths: readonly string[]): Promise<void> {
  await updateIndex(git, ['--force-remove'], paths);
}

export async function clearFlag(
  git: Git,
  flag: 'assume-unchanged' | 'skip-worktree',
  paths: readonly string[],
): Promise<void> {
  await updateIndex(git, [`--no-${flag}`], paths);
}

export async function setEntries(git: Git, edits: readonly IndexEdit[]): Promise<void> {
  if (edits.length === 0) return;
  const input = toFields(edits.map(({ mode, oid, path }) => `${mode} ${oid}\t${path}`));
  await runGit(git, ['update-index', '-z', '--index-info'], { input });
}

export function writeTree(git: Git): Promise<string> {
  // A partial clone lacks the blobs outside its sparse checkout, and must not go and fetch them.
  return readGit(git, ['write-tree', '--missing-ok']);
}

/** Makes the index match HEAD and leaves the files alone. */
export async function resetIndex(git: Git): Promise<void> {
  await runGit(git, ['reset', '--quiet', '--mixed', 'HEAD', '--']);
}

/** Returns what git complained of. */
async function updateIndex(git: Git, flags: readonly string[], paths: readonly string[]): Promise<string> {
  if (paths.length === 0) return '';
  return (await runGit(git, ['update-index', ...flags, '-z', '--stdin'], { input: toFields(paths) })).stderr;
}

export async function readTree(git: Git, tree: string): Promise<void> {
  await runGit(git, ['read-tree', '--no-sparse-checkout', tree]);
}

export async function indexHasPath(git: Git, path: string): Promise<boolean> {
  return (await readGit(git, ['ls-files', '-z', '--', path])) !== '';
}

/** Brings the index's stat data up to date. Returns false if a file that is there differs from the index. */
export async function refreshIndex(git: Git): Promise<boolean> {
  return (await runGit(git, ['update-index', '--ignore-missing', '--refresh'], { allow: [1] })).exitCode === 0;
}

export interface ListedEntry {
  /** The mode, the object, the stage and the flags that hide an edit. */
  content: string;
  oid: string;
  /** Only for comparison: git does not promise its format. */
  statData: string;
}

/** The entries of `git.indexFile` by path. */
export async function readIndexEntries(git: Git): Promise<Map<string, ListedEntry>> {
  const text = await readGit(git, ['ls-files', '-z', '-v', '--stage', '--debug']);
  const entries = new Map<string, ListedEntry>();
  for (const match of `${text}\n`.matchAll(/(\S \d+ (\w+) \d)\t([^\0]*)\0((?: .*\n)*)/g)) {
    const [, content = '', oid = '', path = '', statData = ''] = match;
    entries.set(path, { content, oid, statData });
  }
  return entries;
}
