import { join } from 'node:path';
import { isPresent, listRecordFiles, messageOf, readRecord, writeRecord } from '@coppice/core';
import type { Context } from '../config/context.ts';
import { CLONE_FORMAT } from '../formats/clone.ts';
import { type Clone, cloneAt } from './clone.ts';

/** Lets `--all` find the clone. */
export function rememberClone({ context, key, commonDir }: Clone): void {
  const file = join(context.home, 'clones', `${key}.json`);
  if (!isPresent(file)) writeRecord(file, CLONE_FORMAT, { commonDir });
}

/** The clones that have used this home and are still where they were. */
export function listKnownClones(context: Context): Clone[] {
  const folder = join(context.home, 'clones');
  return listRecordFiles(folder).flatMap((name) => {
    try {
      const known = readRecord(join(folder, name), CLONE_FORMAT);
      return known && isPresent(known.commonDir) ? [cloneAt(context, known.commonDir)] : [];
    } catch (error) {
      context.logger.warn({ name, error: messageOf(error) }, 'skipped a clone');
      return [];
    }
  });
}
