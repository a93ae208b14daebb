import { isAbsolute, join } from 'node:path';
import {
  type CoppiceError,
  count,
  formatBytes,
  isInside,
  isPresent,
  listNames,
  realPath,
  statIfPresent,
  staysInside,
} from '@coppice/core';
import type { FileListing } from '@coppice/git';
import { readTarget } from '../tree/links.ts';
import { type Checkout, findUnreadableFolders } from '../tree/private-index.ts';
import { replayFailed } from './errors.ts';
import type { SnapshotJob } from './job.ts';
import { withoutSpecialFiles } from './special-files.ts';

/** The untracked files to replay. Notes in `job` those that are left out. */
export function chooseUntracked(
  checkout: Checkout,
  listing: Pick<FileListing, 'untracked' | 'complained'>,
  job: SnapshotJob,
): string[] {
  const { git, prefix } = checkout;
  const chosen: string[] = [];
  for (const path of listing.untracked.map((name) => prefix + name)) {
    if (job.isSidecar(path)) continue;
    if (job.isExcluded(path)) job.excluded.push(path);
    else (path.endsWith('/') ? job.nestedRepositories : chosen).push(path);
  }
  const unreadable = listing.complained ? findUnreadableFolders(git.cwd, (path) => path.endsWith('node_modules/')) : [];
  job.unreadable.push(...unreadable.map((path) => prefix + path));
  checkUntracked(chosen, job);
  const paths = chosen.map((path) => path.slice(prefix.length));
  return withoutSpecialFiles(checkout, paths, job);
}

/** Throws if the limits are passed, or on a link that would lead elsewhere in a worktree. Reads no file. */
function checkUntracked(paths: readonly string[], { top, limits, untracked: tally }: SnapshotJob): void {
  for (const path of paths) tally.paths.add(path);
  if (tally.paths.size > limits.maxFiles) {
    const most = findLargestFolders(paths.map((path) => [path, 1]));
    const message = `The source has ${count(tally.paths.size, 'untracked file')}, more than the limit of ${limits.maxFiles.toLocaleString('en-US')}.`;
    throw tooMuch(message, most, 'replay.maxFiles');
  }
  const entries = paths.map((path) => ({ path, stats: statIfPresent(join(top, path)) }));
  for (const { stats } of entries) tally.bytes += stats?.size ?? 0;
  if (tally.bytes > limits.maxBytes) {
    const most = findLargestFolders(entries.map(({ path, stats }) => [path, stats?.size ?? 0]));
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
  const target = readTarget(join(top, path));
  if (!isAbsolute(target)) return staysInside(path, target);
  const real = realPath(target);
  return isPresent(real) && !isInside(top, real);
}

function tooMuch(message: string, most: string[], setting: string): CoppiceError {
  const wayOut = `List them in .gitignore or replay.exclude, raise ${setting} in .coppice.yaml`;
  return replayFailed(`${message} The most is in ${listNames(most)}.`, wayOut, most);
}

function findLargestFolders(weights: [path: string, weight: number][]): string[] {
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
