// Build tools skip a source that is older than their output, so no file of a spare may be older than output that was
// built from other content. Only the create that takes the spare can see to that: output outside the worktree may be
// built at any time before. touched-files.ts says which files need the exact time.
import { type BigIntStats, lstatSync, lutimesSync, statSync } from 'node:fs';
import { fsPath } from '@coppice/core';
import {
  foldersOf,
  type IndexEntry,
  type IndexFile,
  readTime,
  SECOND_NS,
  setTimes,
  writeIndexFile,
} from '@coppice/git';
import { BATCH } from './bulk/batches.ts';
import { dateFiles, stampFiles } from './bulk/bulk.ts';

/** The first and the last ctime, in milliseconds, that setting their mtimes gave the files. */
export type DatedBetween = [first: number, last: number];

/** Sets mtimes in a claimed spare, and keeps its index and the ctimes of its folders up to date. */
export class FileDater {
  readonly #tree: string;
  readonly #index: IndexFile;
  readonly #folders: Map<string, number>;
  readonly #unchanged: IndexEntry[];
  readonly #first: number;

  constructor(tree: string, index: IndexFile, folders: Map<string, number>, changedFiles: readonly string[]) {
    const changed = new Set(changedFiles);
    const isChanged = ({ path }: IndexEntry): boolean => changed.size > 0 && changed.has(path);
    this.#tree = tree;
    this.#index = index;
    this.#folders = folders;
    this.#unchanged = index.entries.filter((entry) => !isChanged(entry));
    this.#first = readFileClock(tree);
    // Git may have noticed a change only by reading the file, which it need not do again under a newer index.
    setTimes(index, index.entries.filter(isChanged), { ctimeNs: 0n, mtimeNs: 0n });
  }

  /** Dates these files now, and the folders on the way to them. The spare need not have them. */
  async date(paths: readonly string[]): Promise<void> {
    const wanted = new Set(paths);
    const now = await this.#dateFolders(['.', ...foldersOf(paths)]);
    await this.#dateEntries(
      this.#unchanged.filter(({ path }) => wanted.has(path)),
      now,
    );
  }

  /** Git rereads a file that is of the same second as its index at each command, which the last second's end avoids. */
  async dateAll(time: 'now' | 'last second'): Promise<void> {
    const now = await this.#dateFolders([...this.#folders.keys()]);
    if (time === 'now') return this.#dateEntries(this.#unchanged, now);
    const second = Math.floor(this.#first / 1000);
    const isOlder = (entry: IndexEntry): boolean => readTime(this.#index, entry, 'mtime') < BigInt(second) * SECOND_NS;
    await this.#dateEntries(this.#unchanged.filter(isOlder), second - 0.0001);
  }

  /** Writes the index, and returns what the next scrub needs to know. */
  finish(indexFile: string): { dated: DatedBetween; folders: [string, number][] } {
    writeIndexFile(indexFile, this.#index);
    return { dated: [this.#first, statSync(indexFile).ctimeMs], folders: [...this.#folders] };
  }

  /** Returns the time that they got, in seconds. */
  async #dateFolders(paths: readonly string[]): Promise<number> {
    const now = (Math.floor(readFileClock(this.#tree)) + 1) / 1000;
    const folders = paths.filter((path) => this.#folders.has(path));
    const stamps = await stampFiles(this.#tree, folders, now);
    for (const [at, path] of folders.entries()) this.#folders.set(path, stamps[at * 3] ?? 0);
    return now;
  }

  async #dateEntries(entries: readonly IndexEntry[], seconds: number): Promise<void> {
    const [tree, index] = [this.#tree, this.#index];
    const statOf = ({ path }: IndexEntry): BigIntStats => lstatSync(fsPath(`${tree}/${path}`), { bigint: true });
    const paths = entries.map(({ path }) => path);
    await dateFiles(tree, paths, seconds);
    for (let at = 0; at < entries.length; at += BATCH) {
      const batch = entries.slice(at, at + BATCH);
      // Git compares whole seconds, so one stat serves for a batch that fell within one.
      const [start, end] = [batch[0], batch.at(-1)].map((entry) => entry && statOf(entry));
      if (start && end && start.ctimeNs / SECOND_NS === end.ctimeNs / SECOND_NS) setTimes(index, batch, end);
      else for (const entry of batch) setTimes(index, [entry], statOf(entry));
    }
  }
}

/** The time in milliseconds by the file system's clock, which is the one that dates a build's output. */
export function readFileClock(path: string): number {
  lutimesSync(path, 0, 0);
  return statSync(path).ctimeMs;
}

/** The mtime of the oldest file, in milliseconds. */
export function findOldestTime(index: IndexFile): number {
  const files = index.entries.filter(({ kind }) => kind !== 'other');
  return files.reduce((oldest, entry) => Math.min(oldest, Number(readTime(index, entry, 'mtime')) / 1e6), Date.now());
}
