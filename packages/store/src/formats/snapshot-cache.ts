import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const text = z.string();

const status = z.enum(['added', 'modified', 'deleted']);

/** Null if it was too new to prove anything. */
const stamp = z.nullable(text);

const schema = z.object({
  /** When the snapshot began. */
  takenAt: z.number(),
  /** A digest of the checkout's place, its HEAD and the settings. */
  basis: text,
  index: stamp,
  /** A digest of the paths that git must list as untracked for the snapshot to hold. */
  untracked: text,
  tree: text,
  changes: z.array(z.object({ path: text, status, oldMode: text, oldOid: text, mode: text, oid: text })),
  /** One for each change. */
  stamps: z.array(stamp),
  untrackedCount: z.int(),
  warnings: z.array(text),
});

export type CachedSnapshot = z.infer<typeof schema>;

export const SNAPSHOT_CACHE_FORMAT: RecordFormat<CachedSnapshot> = { version: 1, schema };
