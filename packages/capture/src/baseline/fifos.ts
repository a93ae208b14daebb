import { join } from 'node:path';
import { listNames, statIfPresent } from '@coppice/core';
import { replayFailed } from './untracked.ts';

/** Git opens these files without a look at what they are, and on a FIFO it then waits for ever. */
export function findBlockingFifos(top: string): string[] {
  return ['.gitignore', '.gitattributes'].filter((name) => statIfPresent(join(top, name))?.isFIFO());
}

export function refuseBlockingFifos(top: string): void {
  const files = findBlockingFifos(top);
  if (files.length > 0)
    throw replayFailed(`Git cannot read the source while a FIFO stands at ${listNames(files)}.`, 'Remove it', files);
}
