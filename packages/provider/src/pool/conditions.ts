import { describeConversions } from '@coppice/capture';
import { digest, readIfPresent } from '@coppice/core';
import { checkoutSettings, isSparse } from '@coppice/git';
import type { CreateRequest, Origin } from '@coppice/store';

/** What decides how a commit comes out as files, besides the commit itself. */
export type Conditions = Pick<Origin, 'conditions' | 'writer' | 'settings' | 'hasFilters'>;

const CONVERSION_KEYS = { 'core.autocrlf': 'false', 'core.eol': 'native', 'core.symlinks': 'true' };

/** Undefined where a spare could come out differently from a fresh checkout, or the pool is off. */
export function readConditions(request: CreateRequest): Conditions | undefined {
  const { config, gitConfig } = request;
  const keys = [...gitConfig.keys()];
  const dependsOnWorktree = keys.some((key) => /^includeif\.(onbranch:|gitdir.*worktrees)/.test(key));
  if (config.pool.size === 0 || dependsOnWorktree || isSparse(gitConfig)) return undefined;
  // There is no telling on Windows whether a process still uses a folder.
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

/** What decides the owner and the mode of the files that this process writes. */
export function describeWriter(): string {
  return [readUmask(), process.getuid?.(), process.getgid?.()].join(' ');
}

/** `process.umask()` reads the mask by setting it twice, which other threads can see, so Linux is asked instead. */
function readUmask(): number {
  const mask = /^Umask:\s*(\d+)/m.exec(readIfPresent('/proc/self/status') ?? '')?.[1];
  return mask === undefined ? process.umask() : Number.parseInt(mask, 8);
}
