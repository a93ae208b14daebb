import { join } from 'node:path';
import { isPresent, printable, shellWord } from '@coppice/core';
import { type GitConfig, isEnabled } from '@coppice/git';
import type { Clone } from '@coppice/store';

/** A `git init` with a hook's GIT_DIR sets this. A clone that is meant to be bare has no index of its own. */
export function describeWrongBare(
  { root, commonDir }: Clone,
  config: GitConfig,
): { message: string; hint: string } | undefined {
  if (!isEnabled(config, 'core.bare') || root === commonDir || !isPresent(join(commonDir, 'index'))) return undefined;
  return {
    message: `core.bare is true, so git does not take ${printable(root)} for a checkout.`,
    hint: `\`git -C ${printable(shellWord(root))} config core.bare false\` mends that.`,
  };
}
