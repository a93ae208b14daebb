import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ignoreCodes, readIfPresent } from '@coppice/core';
import type { CreateRequest } from '@coppice/store';
import { UNREADABLE } from '../sidecars/folders.ts';

/** The settings and attributes outside the tree by which git turns files into blobs and back. */
export function describeConversions({ gitConfig, source }: CreateRequest): unknown {
  const { env } = source.git;
  const global =
    gitConfig.get('core.attributesfile')?.replace(/^~(?=\/)/, homedir) ??
    join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'attributes');
  const files = [join(source.commonDir, 'info', 'attributes'), resolve(source.git.cwd, global)];
  const settings = [...gitConfig].filter(([key]) => /^(core|filter|attr)\./.test(key));
  // Git too passes over a file that it cannot read.
  const attributes = files.map((file) => ignoreCodes([...UNREADABLE, 'EISDIR'], () => readIfPresent(file)));
  return [settings, attributes, env.GIT_ATTR_SOURCE];
}
