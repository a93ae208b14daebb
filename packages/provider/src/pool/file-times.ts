// Build tools skip a source that is older than their output. Output outside the worktree may have been built at any
// time, by any checkout, so each file of a spare must be newer than every build that saw it with other content.
//   1. If the run had the clone to itself, the scrub dates every file. That covers all earlier builds, in the background.
//   2. If the source is the only checkout that there has been since, a claim dates the files that have changed there.
//   3. Otherwise a claim dates every file, at one system call each.
// Git rereads a file that is of the same second as its index, so most files get the end of the last second.
import { type BigIntStats, lstatSync, lutimesSync, mkdirSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fsPath, ignoreCodes, isPresent, statIfPresent } from '@coppice/core';
import { type IndexEntry, type IndexFile, readTimeMs, SECOND_NS, setTimes, writeIndexFile } from '@coppice/git';
import type { SpareFolder } from './spare-folders.ts';

/** The first and the last ctime, in milliseconds, that dating the files gave them. */
export type DatedBetween = [first: number, last: number];

/** `only` these files get this very moment; or else the `exact` ones do, and the rest get the end of the last second. */
export type DatingPlan = { only: IndexEntry[] } | { exact: ReadonlySet<string> | 'all' };

/** A time as `lutimes` takes it, and as the file system then reports it. */
export interface FileDate {
  seconds: number;
  mtimeNs: bigint;
}

/** An empty file that asks the scrub to date the spare. Afterwards it has the files' mtime, and the scrub's ctime. */
const DATED = 'dated';
/** So many files are dated between two turns of the event loop, which starts the gits of the other steps. */
const BATCH = 256;

export function askScrubToDate({ path }: SpareFolder): void {
  writeFileSync(join(path, DATED), '');
}

/** The date that the scrub is to give the files; undefined if it was not asked to. */
export function chooseScrubDate({ path }: SpareFolder, commonDir: string): FileDate | undefined {
  const file = join(path, DATED);
  if (!isPresent(file)) return undefined;
  // While this folder is there, its ctime shows whether a worktree has come or gone.
  ignoreCodes(['EEXIST', 'ENOENT', 'EACCES', 'EROFS'], () => mkdirSync(join(commonDir, 'worktrees')));
  const seconds = endOfLastSecond(readFileClock(file));
  lutimesSync(file, seconds, seconds);
  return { seconds, mtimeNs: statSync(file, { bigint: true }).mtimeNs };
}

/** `mtimeMs` is the date that the scrub gave the files, and `ctimeMs` is when it did. */
export function readScrubDate({ path }: SpareFolder): Stats | undefined {
  return statIfPresent(join(path, DATED));
}

/** Dates a claimed spare's folders and files, except the `stale` ones, and updates its index. */
export async function dateFiles(
  spareFolder: SpareFolder,
  index: IndexFile,
  { folders, stale }: { folders: readonly string[]; stale: readonly string[] },
  plan: DatingPlan,
): Promise<DatedBetween> {
  const tree = join(spareFolder.path, 'tree');
  const first = readFileClock(tree);
  const [now, lastSecond] = [(Math.floor(first) + 1) / 1000, endOfLastSecond(first)];
  const skipped = new Set(stale);
  const entries = ('only' in plan ? plan.only : index.entries).filter(({ path }) => !skipped.has(path));
  const [exact, rounded]: [IndexEntry[], IndexEntry[]] = [[], []];
  for (const entry of entries) {
    const aheadMs = readTimeMs(index, entry, 'mtime') - lastSecond * 1000;
    // A file that already has the rounded time is left alone.
    if ('only' in plan || plan.exact === 'all' || plan.exact.has(entry.path) || aheadMs > 0.5) exact.push(entry);
    else if (aheadMs < -0.5) rounded.push(entry);
  }

  for (const folder of folders) lutimesSync(fsPath(`${tree}/${folder}`), now, now);
  await dateEntries(tree, index, rounded, lastSecond);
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
    // Git compares whole seconds, so one stat serves for a batch that fell within one.
    const [first, last] = [batch[0], batch.at(-1)].map((entry) => entry && statOf(entry));
    if (first && last && first.ctimeNs / SECOND_NS === last.ctimeNs / SECOND_NS) setTimes(index, batch, last);
    else for (const entry of batch) setTimes(index, [entry], statOf(entry));
    await setImmediate();
  }
}

/** The time in milliseconds by the file system's clock, which is the one that dates a build's output. */
export function readFileClock(path: string): number {
  lutimesSync(path, 0, 0);
  return statSync(path).ctimeMs;
}

function endOfLastSecond(timeMs: number): number {
  return Math.floor(timeMs / 1000) - 0.001;
}
