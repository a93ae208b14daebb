import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const text = z.string();

const source = z.object({
  top: text,
  head: text,
  /** The commit that has the uncommitted work on top of `head`; null if there was none or it was not replayed. */
  baseline: z.nullable(text),
  /** The files that were not as `head` has them. `isKept` is set if the baseline or a copy has the content. */
  files: z.array(z.object({ path: text, stamp: text, isKept: z.boolean() })),
  /** The patterns of `replay.exclude`. */
  excluded: z.array(text),
});

const sharedFile = z.object({
  kind: z.enum(['config', 'submodule', 'hook', 'exclude', 'attributes']),
  name: text,
  path: text,
  mode: z.int(),
  /** The target, if it is a link. */
  link: z.nullable(text),
  /** In base64; null if it is a link or too large. */
  content: z.nullable(text),
  size: z.number(),
});

const runStart = z.object({
  /** When the create began, in milliseconds. */
  since: z.number(),
  /** Null if the run was started from a bare clone or from its own worktree. */
  source: z.nullable(source),
  hookFolders: z.array(text),
  sharedFiles: z.array(sharedFile),
  stashes: z.array(z.object({ commit: text, subject: text })),
  /** Changes whenever a stash is made or dropped. */
  stashStamp: text,
});

export type SourceStart = z.infer<typeof source>;
export type SharedFile = z.infer<typeof sharedFile>;

/** How the source and the clone's shared state were when a run began. */
export type RunStart = z.infer<typeof runStart>;

export const RUN_START_FORMAT: RecordFormat<RunStart> = { version: 1, schema: runStart };
