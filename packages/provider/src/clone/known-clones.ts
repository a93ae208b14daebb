import { join } from 'node:path';
import { isPresent, messageOf, type RecordFormat, readRecord, writeRecord } from '@coppice/core';
import { listRecordFiles } from '@coppice/core/own-entries';
import * as z from 'zod/mini';
import type { Context } from '../context.ts';
import { type Clone, cloneAt } from './clone.ts';

export const CLONE_FORMAT: RecordFormat<{ commonDir: string }> = {
  version: 1,
  schema: z.object({ commonDir: z.string() }),
};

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
