// What a call leaves for a later one that repeats it, or that attaches to its run.
import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const text = z.string();

const handle = z.object({
  runId: text,
  /** From the top of the worktree to its `cwd`. */
  subfolder: text,
  adopted: z.boolean(),
  installed: z.nullable(z.enum(['cached', 'ran'])),
  sourceDirty: z.boolean(),
  replayed: z.array(z.object({ path: text, status: z.enum(['added', 'modified', 'deleted']) })),
  untrackedCount: z.int(),
  warnings: z.array(text),
  takenOver: z.optional(
    z.object({
      ...{ id: text, branch: text, number: z.int(), ref: text, commit: text, head: text, label: z.nullable(text) },
      ...{ reason: text, operation: z.nullable(text), runId: text, createdAt: text, remote: text },
    }),
  ),
});

/** The fields of a run's handle that only its create knew. */
export type HandleFacts = z.infer<typeof handle>;

export const HANDLE_FORMAT: RecordFormat<HandleFacts> = { version: 1, schema: handle };

const key = z.object({
  runId: text,
  branch: text,
  /** Set once a try has made the run. */
  made: z.boolean(),
});

/** The run that belongs to a caller's key. It is written before the first try begins. */
export type KeyRecord = z.infer<typeof key>;

export const KEY_FORMAT: RecordFormat<KeyRecord> = { version: 1, schema: key };

const kind = z.enum(['finalize', 'discard', 'destroy', 'release']);
const ended = z.object({
  by: kind,
  /** What a finalize was asked to publish. */
  asked: z.optional(text),
  result: z.record(text, z.unknown()),
});

const outcomes = z.object({
  runId: text,
  branch: text,
  path: text,
  worktreeId: text,
  /** The first result of each kind of ending. A run that was released may still be finalized, and then discarded. */
  finished: z.array(ended),
  /** Written just before a worktree is removed, and true once it is gone. It lacks the run's report. */
  unfinished: z.optional(ended),
});

export type EndingKind = z.infer<typeof kind>;
export type OutcomesRecord = z.infer<typeof outcomes>;

export const OUTCOMES_FORMAT: RecordFormat<OutcomesRecord> = { version: 1, schema: outcomes };
