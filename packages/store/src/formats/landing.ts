import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const text = z.string();

const landing = z.object({
  /** The branches whose commits the target has, or is about to get. `tip` is the work that landed as `commit`. */
  branches: z.array(
    z.object({ branch: text, tip: text, commit: text, onto: text, commits: z.int(), hasSidecars: z.boolean() }),
  ),
  /** Set while a target is being moved to a commit that has passed its check. */
  move: z.optional(
    z.object({
      branch: text,
      from: z.nullable(text),
      to: text,
      /** Commits of the checkout's files before and after, with the user's edits, and the ref that keeps them. */
      files: z.optional(z.object({ from: text, to: text, ref: text })),
    }),
  ),
});

/** What a landing has done so far, so that the next command can finish it. */
export type LandingRecord = z.infer<typeof landing>;

export const LANDING_FORMAT: RecordFormat<LandingRecord> = { version: 1, schema: landing };
