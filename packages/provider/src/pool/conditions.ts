import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { describeConversions } from '@coppice/capture';
import { digest, ifPresent, readIfPresent } from '@coppice/core';
import { checkoutSettings, isSparse } from '@coppice/git';
import type { CreateRequest, Origin } from '@coppice/store';
import { poolOf } from './spare-folders.ts';

/** What decides how a commit comes out as files, besides the commit itself. */
export type Conditions = Pick<Origin, 'conditions' | 'writer' | 'settings' | 'hasFilters'>;

const SETGID = 0o2000;
const CONVERSION_KEYS = { 'core.autocrlf': 'false', 'core.eol': 'native', 'core.symlinks': 'true' };

/** Undefined if the pool is off, or if a spare could differ from a fresh checkout at `path`. */
export function readConditions(request: CreateRequest, path: string): Conditions | undefined {
  const { config, gitConfig, source } = request;
  const keys = [...gitConfig.keys()];
  if (config.pool.size === 0 || isSparse(gitConfig)) return undefined;
  if (keys.some((key) => mayTellWorktreesApart(key, source.commonDir))) return undefined;
  if (inheritedGroup(dirname(path)) !== inheritedGroup(poolOf(source.clone))) return undefined;
  // Windows cannot tell whether a process still uses a folder.
  if (process.platform === 'win32') return undefined;

  const writer = describeWriter();
  return {
    conditions: digest([describeConversions(request), writer]),
    writer,
    settings: [
      ...Object.entries(CONVERSION_KEYS).map(([key, fallback]) => `${key}=${gitConfig.get(key) ?? fallback}`),
      ...checkoutSettings(gitConfig),
    ],
    hasFilters: keys.some((key) => key.startsWith('filter.')),
  };
}

/** Whether a config key is a conditional include that may apply in one checkout of the clone and not in another. */
function mayTellWorktreesApart(key: string, commonDir: string): boolean {
  const pattern = /^includeif\.gitdir(?:\/i)?:(.*)\.path$/s.exec(key)?.[1]?.toLowerCase();
  if (pattern === undefined) return key.startsWith('includeif.onbranch:');
  // Only a folder above the git directory, such as `~/work/`, matches all of its checkouts or none.
  const folder = /(?:^|\/)([^/*?[]*)\/(?:\*\*)?$/.exec(pattern)?.[1];
  return folder === undefined || folder === basename(commonDir).toLowerCase() || pattern.includes('worktrees');
}

/** The group that a folder, which need not exist yet, gives to what is made in it. */
function inheritedGroup(folder: string): number | undefined {
  const stats = ifPresent(() => statSync(folder));
  if (!stats) return inheritedGroup(dirname(folder));
  return stats.mode & SETGID ? stats.gid : undefined;
}

/** What decides the owner and the mode of the files that this process writes. */
export function describeWriter(): string {
  return [readUmask(), process.getuid?.(), process.getgid?.()].join(' ');
}

/** `process.umask()` reads the mask by setting it twice, which other threads can see, so Linux is asked instead. */
function readUmask(): number {
  const mask = /^Umask:\s*(\d+)/m.exec(readIfPresent('/proc/self/status') ?? '')?.[1];
  return mask === undefined ? process.umask() : Number.parseInt(mask, 8);
}
