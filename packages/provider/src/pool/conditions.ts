import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readIfPresent } from '@coppice/core';
import { checkoutSettings, isSparse } from '@coppice/git';
import type { Request } from '../create/request.ts';
import type { Origin } from './records.ts';

/** What decides how a commit comes out as files, besides the commit itself. */
export type Conditions = Pick<Origin, 'conditions' | 'writer' | 'settings' | 'hasFilters'>;

const CONVERSION_KEYS = { 'core.autocrlf': 'false', 'core.eol': 'native', 'core.symlinks': 'true' };

/** Undefined where a spare could come out differently from a fresh checkout, or the pool is off. */
export function readConditions(request: Request): Conditions | undefined {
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

/** The settings and attributes outside the tree by which git turns files into blobs and back. */
export function describeConversions({ gitConfig, source }: Request): unknown {
  const { env } = source.git;
  const global =
    gitConfig.get('core.attributesfile')?.replace(/^~(?=\/)/, homedir) ??
    join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'attributes');
  const files = [join(source.commonDir, 'info', 'attributes'), resolve(source.git.cwd, global)];
  const settings = [...gitConfig].filter(([key]) => /^(core|filter|attr)\./.test(key));
  return [settings, files.map(readAttributes), env.GIT_ATTR_SOURCE];
}

/** What decides the owner and the mode of the files that this process writes. */
export function describeWriter(): string {
  return [readUmask(), process.getuid?.(), process.getgid?.()].join(' ');
}

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64url');
}

function readAttributes(file: string): string | undefined {
  try {
    return readIfPresent(file);
  } catch {
    // Git passes over one that it cannot read, too.
    return undefined;
  }
}

/** `process.umask()` reads the mask by setting it twice, which other threads can see, so Linux is asked instead. */
function readUmask(): number {
  const mask = /^Umask:\s*(\d+)/m.exec(readIfPresent('/proc/self/status') ?? '')?.[1];
  return mask === undefined ? process.umask() : Number.parseInt(mask, 8);
}
