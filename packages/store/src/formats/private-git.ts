import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const text = z.string();

const state = z.object({
  branch: text,
  /** The run for which the refs were last brought up to date. */
  runId: text,
  /** Where the branch was when the run's copy and the clone last agreed. */
  tip: z.nullable(text),
  /** Digests of the stat data, at that time, of the run's refs, of its registration and of the clone's registration. */
  refs: text,
  files: text,
  cloneFiles: text,
  /** A digest of the config as Coppice copied it. */
  config: text,
  /** False for as long as the run has changed no ref and made no worktree. */
  isUsed: z.boolean(),
  /** The first two digests when an ending last saved all of the run's commits. */
  saved: z.nullable(text),
  /** Warnings that wait for the ending. */
  warnings: z.array(text),
  /** Folders outside the clone that git reads. */
  reads: z.array(text),
});

/** What is known of a sandboxed run's own git directory. Without it, everything there counts as new. */
export type PrivateGitState = z.infer<typeof state>;

export const PRIVATE_GIT_FORMAT: RecordFormat<PrivateGitState> = { version: 1, schema: state };
