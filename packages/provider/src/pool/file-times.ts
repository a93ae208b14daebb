// Build tools skip a source that is older than their output, so a spare's files must be as new as a fresh checkout's.
// That can only be done when the spare is claimed: output outside the worktree may have been built at any time before.

import { type BigIntStats, lstatSync, lutimesSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fsPath, readIfPresent, statIfPresent } from '@coppice/core';
import {
  diffTrees,
  foldersOf,
  type IndexEntry,
  type IndexFile,
  readTime,
  SECOND_NS,
  setTimes,
  withoutLazyFetch,
  writeIndexFile,
} from '@coppice/git';
import { type CreateRequest, LAST_ENDING, type Run, worktreeRecords } from '@coppice/store';
import type { SpareFolder } from './spare-folders.ts';

/** The first and the last ctime, in milliseconds, that dating the files gave them. */
export type DatedBetween = [first: number, last: number];

/** Git reads a file again and again while it is of the same second as its index. Up to this many, that is cheap. */
const FEW_TO_READ = 1000;
/** So many files are dated between two turns of the event loop, which starts the gits of the other steps. */
const BATCH = 256;
const JUST_NOW_MS = 2000;

/**
 * The files that a build of the last second may have seen with other content than `tree` has. Undefined stands for all:
 * if the run does not start from the source as it is, if git has just changed the source, or if another run is there.
 */
export async function listJustChanged(
  { source, head, options }: CreateRequest,
  { clone, record }: Run,
  tree: string,
  index: IndexFile,
): Promise<string[] | undefined> {
  const isJustWritten = (file: string): boolean =>
    Math.abs(Date.now() - (statIfPresent(file)?.mtimeMs ?? 0)) < JUST_NOW_MS;
  const isLikeSource = record.startCommit === head && options.replay !== false;
  if (index.entries.length <= FEW_TO_READ || !isLikeSource || isJustWritten(join(source.gitDir, 'index')))
    return undefined;
  if (worktreeRecords.list(clone).records.some(({ id, phase }) => id !== record.id && phase !== 'making'))
    return undefined;
  const file = join(clone.store, LAST_ENDING);
  if (!isJustWritten(file)) return [];
  const ended = readIfPresent(file) ?? '';
  if (!/^[0-9a-f]{40}/.test(ended)) return undefined;
  return diffTrees(withoutLazyFetch(clone.git), tree, ended).then(
    (changes) => changes.map(({ path }) => path),
    // No ref keeps that tree, so it may have been pruned.
    () => undefined,
  );
}

/**
 * Dates the spare's files now, and tells its index. In a large spare only `justChanged` and the newest files get this
 * very moment. The others get the end of the last second, so that git need not read them all.
 */
export async function dateFiles(
  spareFolder: SpareFolder,
  index: IndexFile,
  { stale, justChanged }: { stale: readonly string[]; justChanged: readonly string[] | undefined },
): Promise<DatedBetween> {
  const tree = join(spareFolder.path, 'tree');
  // The file system's clock, which is the one that dates a build's output.
  lutimesSync(tree, 0, 0);
  const first = statSync(tree).ctimeMs;
  const now = (Math.floor(first) + 1) / 1000;
  const second = Math.floor(first / 1000);
  const [skipped, urgent] = [new Set(stale), new Set(justChanged)];
  const entries = index.entries.filter(({ path }) => !skipped.has(path));
  const secondNs = BigInt(second) * SECOND_NS;
  const [exact, rounded]: [IndexEntry[], IndexEntry[]] = [[], []];
  for (const entry of entries)
    (!justChanged || urgent.has(entry.path) || readTime(index, entry, 'mtime') >= secondNs ? exact : rounded).push(
      entry,
    );

  for (const folder of ['.', ...foldersOf(entries.map(({ path }) => path))])
    lutimesSync(fsPath(`${tree}/${folder}`), now, now);
  await dateEntries(tree, index, rounded, second - 0.0001);
  await dateEntries(tree, index, exact, now);
  const file = join(spareFolder.path, 'index');
  writeIndexFile(file, index);
  return [first, statSync(file).ctimeMs];
}

async function dateEntries(tree: string, index: IndexFile, entries: IndexEntry[], seconds: number): Promise<void> {
  const statOf = ({ path }: IndexEntry): BigIntStats => lstatSync(fsPath(`${tree}/${path}`), { bigint: true });
  for (let at = 0; at < entries.length; at += BATCH) {
    const batch = entries.slice(at, at + BATCH);
    for (const { path } of batch) lutimesSync(fsPath(`${tree}/${path}`), seconds, seconds);
    // Git compares whole seconds, so one look serves for a batch that fell within one.
    const [first, last] = [batch[0], batch.at(-1)].map((entry) => entry && statOf(entry));
    if (first && last && first.ctimeNs / SECOND_NS === last.ctimeNs / SECOND_NS) setTimes(index, batch, last);
    else for (const entry of batch) setTimes(index, [entry], statOf(entry));
    await setImmediate();
  }
}
