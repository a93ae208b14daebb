// Devices, FIFOs and sockets, which no commit can hold. A sandbox masks a file by mounting /dev/null over it.

import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { allOf, ignoreCodes, listNames, statIfPresent } from '@coppice/core';
import { indexHasPath, listIgnoredPaths, type TreeChange } from '@coppice/git';
import { type CreateRequest, matcherFor } from '@coppice/store';
import { UNREADABLE } from '../sidecars/folders.ts';
import { findRuleFifos, RULE_FILES, withFifoGuard } from '../tree/fifos.ts';
import type { Checkout } from '../tree/private-index.ts';
import type { SnapshotJob } from './job.ts';
import { fifosInSource, replayFailed, sourceSidecarMatcher } from './source-rules.ts';
import type { CapturedSource } from './take.ts';

/** The search for those that git does not list ends after this many names, so that it costs a create next to nothing. */
const MOST_NAMES = 2000;

export function isSpecialFile(path: string): boolean {
  const stats = statIfPresent(path);
  return stats !== undefined && !stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink();
}

/** Notes the paths that it leaves out in `job`. */
export function withoutSpecialFiles({ git, prefix }: Checkout, paths: readonly string[], job: SnapshotJob): string[] {
  const special = new Set(paths.filter((path) => isSpecialFile(join(git.cwd, path))));
  job.special.push(...[...special].map((path) => prefix + path));
  return paths.filter((path) => !special.has(path));
}

/** Fails at once for the usual place. `withFifoGuard` finds the others. */
export function refuseBlockingFifos(top: string): void {
  const files = findRuleFifos(top);
  if (files.length > 0) throw fifosInSource(files);
}

/**
 * Git reads a masked `.gitattributes` or `.gitignore` as empty, so a file could be replayed without its filter, such as
 * git-crypt's, or although it is ignored. Throws if a tracked one is among `special` and applies to one of `changes`.
 */
export async function refuseMaskedRules(checkout: Checkout, changes: TreeChange[], special: string[]): Promise<void> {
  const { git, prefix } = checkout;
  for (const file of special.filter((path) => path.startsWith(prefix) && RULE_FILES.includes(basename(path)))) {
    const name = basename(file);
    const folder = file.slice(prefix.length, -name.length);
    const affected = changes.filter(
      ({ path, status }) =>
        path.startsWith(folder) && (name === '.gitignore' ? status === 'added' : status !== 'deleted'),
    );
    if (affected.length === 0 || !(await indexHasPath(git, folder + name))) continue;
    const paths = affected.map(({ path }) => prefix + path);
    throw replayFailed(
      `${listNames([file])} is masked by a device, so git cannot apply its rules to ${listNames(paths)}.`,
      'Unmask it, list those files in replay.exclude',
      [file],
    );
  }
}

/** The warning for those that a capture, which is under way, leaves out. */
export async function describeSpecialFiles(request: CreateRequest, taking: Promise<CapturedSource>): Promise<string[]> {
  const [{ special = [] }, unlisted] = await allOf([taking, findUnlistedSpecialFiles(request)]);
  const paths = [...new Set([...special, ...unlisted])].sort();
  return paths.length > 0 ? [`Not replayed, because each is a device, a FIFO or a socket: ${listNames(paths)}.`] : [];
}

/** Git passes over an untracked one in silence, unless it is mounted over a file. Searches from the top down. */
async function findUnlistedSpecialFiles({ source, config, options }: CreateRequest): Promise<string[]> {
  // The capture's gits are started first.
  await setImmediate();
  const skips = [matcherFor([...config.caches, ...config.replay.exclude]), sourceSidecarMatcher(source, config)];
  const found: string[] = [];
  const folders = [''];
  let names = 0;
  for (const folder of folders) {
    if (names > MOST_NAMES) break;
    if (folder !== '' && skips.some((skip) => skip(folder))) continue;
    const entries =
      ignoreCodes(UNREADABLE, () => readdirSync(join(source.git.cwd, folder), { withFileTypes: true })) ?? [];
    names += entries.length;
    if (folder !== '' && entries.some(({ name }) => name === '.git')) continue;
    for (const entry of entries) {
      if (entry.isFile() || entry.isSymbolicLink() || entry.name === '.git') continue;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else found.push(folder + entry.name);
    }
  }
  const wanted = found.filter((path) => !skips.some((skip) => skip(path)) && isSpecialFile(join(source.git.cwd, path)));
  const git = { ...source.git, signal: options.signal };
  const ignored = new Set(await withFifoGuard(git.cwd, fifosInSource, () => listIgnoredPaths(git, wanted)));
  return wanted.filter((path) => !ignored.has(path));
}
