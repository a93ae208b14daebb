// The pointers that Git LFS commits in place of a file's content.
import { type Git, readGit, readLines, toLines } from './run.ts';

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

/** Those of `objects` that are pointers. */
export async function readLargeFilePointers(git: Git, objects: readonly string[]): Promise<LargeFilePointer[]> {
  if (objects.length === 0) return [];
  const sizes = await readLines(git, ['cat-file', '--batch-check'], { input: toLines(objects) });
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
