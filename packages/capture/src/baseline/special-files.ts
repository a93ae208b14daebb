// Devices, FIFOs and sockets, which no commit can hold. A sandbox masks a file by mounting /dev/null over it.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { attempt, listNames, statIfPresent } from '@coppice/core';
import { listIgnoredPaths } from '@coppice/git';
import { type CreateRequest, matcherFor } from '@coppice/store';
import type { Checkout } from '../tree/private-index.ts';
import { sourceSidecarMatcher } from './source-rules.ts';

/** The search for those that git does not list ends after this many names, so that it costs a create next to nothing. */
const MOST_NAMES = 2000;

export function isSpecialFile(path: string): boolean {
  const stats = statIfPresent(path);
  return stats !== undefined && !stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink();
}

/** Notes the paths that it leaves out in `found`. */
export function withoutSpecialFiles(
  { git, prefix }: Checkout,
  paths: readonly string[],
  found: { special: string[] },
): string[] {
  const special = new Set(paths.filter((path) => isSpecialFile(join(git.cwd, path))));
  found.special.push(...[...special].map((path) => prefix + path));
  return paths.filter((path) => !special.has(path));
}

/** Git passes over an untracked one in silence, unless it is mounted over a file. Searches from the top down. */
export async function findUnlistedSpecialFiles({ source, config, options }: CreateRequest): Promise<string[]> {
  // The capture's gits are started first.
  await setImmediate();
  const skips = [matcherFor([...config.caches, ...config.replay.exclude]), sourceSidecarMatcher(source, config)];
  const found: string[] = [];
  const folders = [''];
  let names = 0;
  for (const folder of folders) {
    if (names > MOST_NAMES) break;
    if (folder !== '' && skips.some((skip) => skip(folder))) continue;
    const entries = attempt(() => readdirSync(join(source.git.cwd, folder), { withFileTypes: true })) ?? [];
    names += entries.length;
    if (folder !== '' && entries.some(({ name }) => name === '.git')) continue;
    for (const entry of entries) {
      if (entry.isFile() || entry.isSymbolicLink() || entry.name === '.git') continue;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else found.push(folder + entry.name);
    }
  }
  const wanted = found.filter((path) => !skips.some((skip) => skip(path)) && isSpecialFile(join(source.git.cwd, path)));
  const ignored = new Set(await listIgnoredPaths({ ...source.git, signal: options.signal }, wanted));
  return wanted.filter((path) => !ignored.has(path));
}

export function describeSpecialFiles(paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  return [`Not replayed, because each is a device, a FIFO or a socket: ${listNames([...new Set(paths)].sort())}.`];
}
