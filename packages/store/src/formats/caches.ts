import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const text = z.string();

const origin = z.object({
  commonDir: text,
  /** What was checked out. `tree` stays the same for the same files; `commit` does not. */
  commit: text,
  tree: text,
  /** A digest of the conversion settings, umask, user and group. */
  conditions: text,
  /** The git settings that a scrub checks out with. */
  settings: z.array(text),
  /** The umask, user and group of the checkout, which a scrub must have too. */
  writer: z.optional(text),
  hasFilters: z.boolean(),
  poolSize: z.int(),
  /** The PID namespace in which the run was started. */
  pidSpace: z.optional(text),
  /** Null unless it was made from a spare. */
  inherited: z.nullable(
    z.object({
      /** Only earlier versions read these three. */
      recent: z.array(text),
      kept: z.array(text),
      bytes: z.number(),
      /** As in the spare's seal. */
      links: z.optional(z.array(text)),
      /** The first and the last ctime that its files got when the create set their mtimes. */
      dated: z.optional(z.tuple([z.number(), z.number()])),
      /** No build from before this time is newer than a file that it saw with other content. */
      aheadOfBuildsAt: z.optional(z.number()),
      worktreeId: z.optional(text),
      /** The folders that came from the spare, each with its ctime. */
      folders: z.optional(z.array(z.tuple([text, z.number()]))),
    }),
  ),
  /** The patterns of `pool.keep`; none for the code of a pull request. */
  keep: z.array(text),
});

const spare = z.extend(origin, {
  /** In milliseconds, by the file system's clock. Whatever has a later ctime was changed by the run. */
  checkedOutAt: z.number(),
  files: z.int(),
  /** The last run's, which must not stay in a cache. */
  sidecars: z.optional(z.array(text)),
  /** Written when the scrub is done. */
  seal: z.optional(
    z.object({
      /** The paths whose changes git would not notice, each with its ctime. */
      watched: z.array(z.tuple([text, z.number()])),
      /** As in `inherited`. */
      aheadOfBuildsAt: z.optional(z.number()),
      /** The caches that were left in. */
      kept: z.array(text),
      /** The links in them that are absolute or climb out. A seal without this is an earlier version's, and is not trusted. */
      links: z.optional(z.array(text)),
      /** The disk space of the files that git tracks. */
      bytes: z.number(),
    }),
  ),
});

/** How a worktree's files were checked out. */
export type Origin = z.infer<typeof origin>;

/** Stored beside a spare's `tree` and `index`. */
export type SpareRecord = z.infer<typeof spare>;

export const ORIGIN_FORMAT: RecordFormat<Origin> = { version: 1, schema: origin };
export const SPARE_FORMAT: RecordFormat<SpareRecord> = { version: 1, schema: spare };

const status = z.enum(['added', 'modified', 'deleted']);

/** Null if it was too new to prove anything. */
const stamp = z.nullable(text);

const snapshot = z.object({
  /** When the snapshot began. */
  takenAt: z.number(),
  /** A digest of the checkout's place and the settings. */
  basis: text,
  head: z.optional(text),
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

export type CachedSnapshot = z.infer<typeof snapshot>;

export const SNAPSHOT_CACHE_FORMAT: RecordFormat<CachedSnapshot> = { version: 1, schema: snapshot };
