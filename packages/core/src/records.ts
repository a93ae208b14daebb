import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type * as z from 'zod/mini';
import { removeFile } from './delete.ts';
import { CoppiceError } from './errors.ts';
import { readIfPresent } from './files.ts';
import { randomId } from './ids.ts';

/** A kind of stored JSON. `version` goes up when an older release could no longer act safely on the record. */
export interface RecordFormat<T> {
  version: number;
  schema: z.ZodMiniType<T>;
}

export function readRecord<T>(file: string, { version, schema }: RecordFormat<T>): T | undefined {
  const text = readIfPresent(file);
  if (text === undefined) return undefined;
  const { format, ...content } = parseObject(text);
  if (typeof format === 'number' && format > version) {
    throw new CoppiceError('RECORD_TOO_NEW', `${file} has format ${format}; this Coppice reads up to ${version}.`, {
      hint: 'A newer Coppice wrote it. Upgrade, or use that one here.',
      path: file,
    });
  }
  const result = schema.safeParse(content);
  if (format === version && result.success) return result.data;
  throw new CoppiceError('RECORD_UNREADABLE', `${file} is damaged.`, {
    hint: 'Run `coppice doctor` to see what can be repaired.',
    path: file,
    cause: result.error,
  });
}

/** Readers see the old record or the new one, never a part. */
export function writeRecord<T>(file: string, format: RecordFormat<T>, content: T): void {
  mkdirSync(dirname(file), { recursive: true });
  replaceRecord(file, format, content);
}

/** As `writeRecord`, but fails with ENOENT where the record's folder is gone. */
export function replaceRecord<T>(file: string, { version }: RecordFormat<T>, content: T): void {
  const draft = `${file}.${randomId()}.tmp`;
  try {
    writeFileSync(draft, `${JSON.stringify({ format: version, ...content }, null, 2)}\n`);
    renameSync(draft, file);
  } catch (error) {
    removeFile(draft);
    throw error;
  }
}

function parseObject(text: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    // Only a syntax error is possible here, and the caller reports the record as damaged.
    return {};
  }
}
