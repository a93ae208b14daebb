// Build tools skip a source that is older than their output, so a spare's files must be as new as a fresh checkout's.
// Only the create that takes the spare can see to that: output outside the worktree may be built at any time before.
import { type BigIntStats, lstatSync, lutimesSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fsPath } from '@coppice/core';
import { type IndexEntry, type IndexFile, readTime, SECOND_NS, setTimes, writeIndexFile } from '@coppice/git';
import type { SpareFolder } from './spare-folders.ts';

/** The first and the last ctime, in milliseconds, that setting their mtimes gave the files. */
export type DatedBetween = [first: number, last: number];

/** So many files are dated between two turns of the event loop, which starts the gits of the other steps. */
const BATCH = 256;

/**
 * Sets the mtimes of a claimed spare's folders and unchanged files to now, and updates its index. If `recent` is given,
 * the files that it does not name get the end of the last second.
 */
export async function dateFiles(
  spareFolder: SpareFolder,
  index: IndexFile,
  folders: readonly string[],
  changedFiles: ReadonlySet<string>,
  recent: ReadonlySet<string> | undefined,
): Promise<DatedBetween> {
  const tree = join(spareFolder.path, 'tree');
  const first = readFileClock(tree);
  const now = (Math.floor(first) + 1) / 1000;
  for (const folder of folders) lutimesSync(fsPath(`${tree}/${folder}`), now, now);

  const second = Math.floor(first / 1000);
  const [exact, rounded]: [IndexEntry[], IndexEntry[]] = [[], []];
  for (const entry of index.entries.filter(({ path }) => !changedFiles.has(path))) {
    const isNew = !recent || recent.has(entry.path) || readTime(index, entry, 'mtime') >= BigInt(second) * SECOND_NS;
    (isNew ? exact : rounded).push(entry);
  }
  await dateEntries(tree, index, rounded, second - 0.0001);
  await dateEntries(tree, index, exact, now);
  // Git may have noticed a change only by reading the file, which it need not do again under a newer index.
  const changed = index.entries.filter(({ path }) => changedFiles.has(path));
  setTimes(index, changed, { ctimeNs: 0n, mtimeNs: 0n });
  const file = join(spareFolder.path, 'index');
  writeIndexFile(file, index);
  return [first, statSync(file).ctimeMs];
}

async function dateEntries(tree: string, index: IndexFile, entries: IndexEntry[], seconds: number): Promise<void> {
  const statOf = ({ path }: IndexEntry): BigIntStats => lstatSync(fsPath(`${tree}/${path}`), { bigint: true });
  for (let at = 0; at < entries.length; at += BATCH) {
    const batch = entries.slice(at, at + BATCH);
    for (const { path } of batch) lutimesSync(fsPath(`${tree}/${path}`), seconds, seconds);
    // Git compares whole seconds, so one stat serves for a batch that fell within one.
    const [start, end] = [batch[0], batch.at(-1)].map((entry) => entry && statOf(entry));
    if (start && end && start.ctimeNs / SECOND_NS === end.ctimeNs / SECOND_NS) setTimes(index, batch, end);
    else for (const entry of batch) setTimes(index, [entry], statOf(entry));
    await setImmediate();
  }
}

/** The time in milliseconds by the file system's clock, which is the one that dates a build's output. */
export function readFileClock(path: string): number {
  lutimesSync(path, 0, 0);
  return statSync(path).ctimeMs;
}
