import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const text = z.string();
const texts = z.array(text);
const name = text.check(z.regex(/^[\w-]+$/));

/** An entry of the cache. An id is never used again, and a name is. */
const entry = z.nullable(z.object({ name, id: name }));

const install = z.object({
  id: name,
  commonDir: text,
  command: text,
  /** The topmost paths that it made. A folder's ends in a slash. */
  roots: texts,
  /** How its files name the worktree and the run's folder that it was made in. */
  names: texts,
  changesInputs: z.boolean(),
  /** Of the list of its files, which is too long to check field by field. */
  listDigest: text,
  fileCount: z.int(),
  bytes: z.number(),
});

const installed = z.object({
  /** By the inputs as the install left them. Empty while it is being replaced. */
  key: text,
  roots: texts,
  /** The links in it that are absolute or climb out. */
  links: texts,
  entry,
});

const dependencies = z.object({
  /** Where the spare was a worktree. */
  worktree: text,
  entry,
  /** The files of `pool.keep` that name that worktree. */
  named: texts,
});

/** A cached install. */
export type InstallRecord = z.infer<typeof install>;
/** What a worktree has installed. */
export type InstalledNote = z.infer<typeof installed>;
/** What a spare has besides the files that git tracks. */
export type SpareDependencies = z.infer<typeof dependencies>;

export const INSTALL_FORMAT: RecordFormat<InstallRecord> = { version: 1, schema: install };
export const INSTALLED_FORMAT: RecordFormat<InstalledNote> = { version: 1, schema: installed };
export const DEPENDENCIES_FORMAT: RecordFormat<SpareDependencies> = { version: 1, schema: dependencies };
