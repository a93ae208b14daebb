import { readlinkSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import {
  CoppiceError,
  count,
  decodeBytes,
  formatBytes,
  fsPath,
  isInside,
  isPresent,
  listNames,
  realPath,
  statIfPresent,
  staysInside,
} from '@coppice/core';
import type { Config } from '@coppice/store';

/** What has been admitted so far, over the source and its submodules. */
export interface Tally {
  paths: Set<string>;
  bytes: number;
}

export function replayFailed(message: string, wayOut: string, files: string[]): CoppiceError {
  return new CoppiceError('REPLAY_FAILED', message, {
    hint: `${wayOut}, or start from the last commit with --no-replay.`,
    files,
  });
}

export function fifosInSource(files: string[]): CoppiceError {
  return replayFailed(`Git cannot read the source while a FIFO stands at ${listNames(files)}.`, 'Remove it', files);
}

/** Refuses too much, and links that would mean something else in a worktree. Reads no file. Paths are relative to `top`. */
export function admitUntracked(top: string, paths: readonly string[], limits: Config['replay'], tally: Tally): void {
  for (const path of paths) tally.paths.add(path);
  if (tally.paths.size > limits.maxFiles) {
    const most = heaviestFolders(paths.map((path) => [path, 1]));
    const message = `The source has ${count(tally.paths.size, 'untracked file')}, more than the limit of ${limits.maxFiles.toLocaleString('en-US')}.`;
    throw tooMuch(message, most, 'replay.maxFiles');
  }
  const entries = paths.map((path) => ({ path, stats: statIfPresent(join(top, path)) }));
  for (const { stats } of entries) tally.bytes += stats?.size ?? 0;
  if (tally.bytes > limits.maxBytes) {
    const most = heaviestFolders(entries.map(({ path, stats }) => [path, stats?.size ?? 0]));
    const message = `The source has ${formatBytes(tally.bytes)} of untracked files, more than the limit of ${formatBytes(limits.maxBytes)}.`;
    throw tooMuch(message, most, 'replay.maxBytes');
  }
  const links = entries
    .filter(({ path, stats }) => stats?.isSymbolicLink() && !isPortableLink(top, path))
    .map(({ path }) => path);
  if (links.length > 0) {
    throw replayFailed(
      `In a worktree these untracked links would dangle outside it or point back into your checkout: ${listNames(links)}.`,
      'Make them relative links within the repository, list them in .gitignore or replay.exclude',
      links,
    );
  }
}

function isPortableLink(top: string, path: string): boolean {
  const link = join(top, path);
  const target = decodeBytes(readlinkSync(fsPath(link), 'buffer'));
  if (!isAbsolute(target)) return staysInside(path, target);
  const real = realPath(target);
  return isPresent(real) && !isInside(top, real);
}

function tooMuch(message: string, most: string[], setting: string): CoppiceError {
  const wayOut = `List them in .gitignore or replay.exclude, raise ${setting} in .coppice.yaml`;
  return replayFailed(`${message} The most is in ${listNames(most)}.`, wayOut, most);
}

function heaviestFolders(weights: [path: string, weight: number][]): string[] {
  const totals = new Map<string, number>();
  for (const [path, weight] of weights) {
    const folder = path.slice(0, path.indexOf('/') + 1) || path;
    totals.set(folder, (totals.get(folder) ?? 0) + weight);
  }
  return [...totals]
    .sort(([, one], [, other]) => other - one)
    .slice(0, 3)
    .map(([folder]) => folder);
}
