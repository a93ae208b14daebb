import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ignoreCodes } from '@coppice/core';
import type { Clone } from './clone.ts';

export const LAST_ENDING = 'last-ending';

/** Notes what a run's files were when it ended, for a create that follows at once. */
export function noteEnding({ store }: Clone, tree: string): void {
  ignoreCodes(['ENOSPC', 'EDQUOT'], () => writeFileSync(join(store, LAST_ENDING), tree));
}
