import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readIfPresent } from '@coppice/core';
import type { CreateRequest } from '@coppice/store';

/** The settings and attributes outside the tree by which git turns files into blobs and back. */
export function describeConversions({ gitConfig, source }: CreateRequest): unknown {
  const { env } = source.git;
  const global =
    gitConfig.get('core.attributesfile')?.replace(/^~(?=\/)/, homedir) ??
    join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'attributes');
  const files = [join(source.commonDir, 'info', 'attributes'), resolve(source.git.cwd, global)];
  const settings = [...gitConfig].filter(([key]) => /^(core|filter|attr)\./.test(key));
  return [settings, files.map(readAttributes), env.GIT_ATTR_SOURCE];
}

function readAttributes(file: string): string | undefined {
  try {
    return readIfPresent(file);
  } catch {
    // Git passes over one that it cannot read, too.
    return undefined;
  }
}
