import { dirname, join } from 'node:path';
import { isPresent, listRecordFiles, messageOf, readRecord, writeRecord } from '@coppice/core';
import type { Context } from '../config/context.ts';
import { STORED, storedFile } from '../formats/table.ts';
import { type Clone, cloneAt } from './clone.ts';

/** Lets `--all` find the clone. */
export function rememberClone({ context, key, commonDir }: Clone): void {
  const file = storedFile(STORED.clone, context.home, key);
  if (!isPresent(file)) writeRecord(file, STORED.clone, { commonDir });
}

/** The clones that have used this home and are still where they were. */
export function listKnownClones(context: Context): Clone[] {
  const folder = dirname(storedFile(STORED.clone, context.home));
  return listRecordFiles(folder).flatMap((name) => {
    try {
      const known = readRecord(join(folder, name), STORED.clone);
      return known && isPresent(known.commonDir) ? [cloneAt(context, known.commonDir)] : [];
    } catch (error) {
      context.logger.warn({ name, error: messageOf(error) }, 'skipped a clone');
      return [];
    }
  });
}
