import { dirname, join } from 'node:path';
import { attemptOrLog, isPresent, listRecordFiles, readRecord, writeRecord } from '@coppice/core';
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
  const { home, logger } = context;
  const folder = dirname(storedFile(STORED.clone, home));
  const open = (name: string): Clone[] => {
    const record = readRecord(join(folder, name), STORED.clone);
    return record && isPresent(record.commonDir) ? [cloneAt(context, record.commonDir)] : [];
  };
  return listRecordFiles(folder).flatMap((name) => attemptOrLog(logger, 'skipped a clone', () => open(name)) ?? []);
}
