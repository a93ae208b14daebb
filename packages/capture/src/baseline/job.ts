import { join } from 'node:path';
import { type CoppiceError, count, formatBytes, listNames, statIfPresent } from '@coppice/core';
import { type Environment, type FileListing, fillIdentity, type Status, type TreeChange } from '@coppice/git';
import { type Config, type CreateRequest, type Matcher, matcherFor } from '@coppice/store';
import { isPortableLink } from '../tree/links.ts';
import type { Checkout } from '../tree/private-index.ts';
import { findUnreadableFolders } from '../tree/unreadable.ts';
import { replayFailed, sourceSidecarMatcher } from './source-rules.ts';
import { withoutSpecialFiles } from './special-files.ts';
import type { Watch } from './watch.ts';

/** One snapshot of a source and its submodules. Paths are relative to the top of the source. */
export class SnapshotJob {
  readonly top: string;
  readonly limits: Config['replay'];
  readonly identity: Environment;
  readonly isSidecar: Matcher;
  readonly isExcluded: Matcher;
  readonly withSubmodules: boolean;
  readonly scratch: string;
  /** The untracked files that are replayed, which the limits count. */
  readonly untracked = { paths: new Set<string>(), bytes: 0 };
  readonly excluded: string[] = [];
  readonly nestedRepositories: string[] = [];
  readonly unreadable: string[] = [];
  /** Files that git cannot track, by their name or their place. */
  readonly refused: string[] = [];
  /** Devices, FIFOs and sockets. */
  readonly special: string[] = [];
  /** What was captured in each submodule, to be confirmed when the whole snapshot is taken. */
  readonly submodules: { watch: Watch; changes: TreeChange[] }[] = [];
  /** The commits that were made for dirty submodules, by the submodule's git directory. */
  readonly submoduleBaselines = new Map<string, string>();

  constructor({ source, config, gitConfig }: CreateRequest, scratch: string) {
    this.top = source.git.cwd;
    this.limits = config.replay;
    this.identity = fillIdentity(gitConfig, source.git.env);
    this.isSidecar = sourceSidecarMatcher(source, config);
    this.isExcluded = matcherFor(config.replay.exclude);
    this.withSubmodules = config.submodules !== 'none';
    this.scratch = scratch;
  }
}

/** The untracked files to replay. Notes in `job` those that are left out. */
export function chooseUntracked(checkout: Checkout, listing: FileListing | Status, job: SnapshotJob): string[] {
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
