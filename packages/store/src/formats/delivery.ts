import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const text = z.string();

/** The work that was last applied, and the checkout that got it. */
export const appliedSchema = z.object({ commit: text, baseCommit: text, path: text });

export type AppliedNote = z.infer<typeof appliedSchema>;

const schema = z.object({
  branch: text,
  runId: text,
  command: text,
  exitCode: z.nullable(z.number()),
  deliveredAt: text,
  commit: text,
  baseCommit: text,
  baseline: z.nullable(text),
  /** Whether a run rewrote history so that a baseline's content may be in commits that do not say so. */
  baselineMixedIn: z.boolean(),
  applied: z.nullable(appliedSchema),
  /** Whether Coppice made the branch. One that it only continued is never its to delete. */
  madeBranch: z.boolean(),
  /** The full name of the branch that the work is meant for. */
  target: z.nullable(text),
});

/** What is remembered of a branch once its worktree is gone. */
export type DeliveryRecord = z.infer<typeof schema>;

export const DELIVERY_FORMAT: RecordFormat<DeliveryRecord> = { version: 1, schema };

export const APPLIED_FORMAT: RecordFormat<AppliedNote> = { version: 1, schema: appliedSchema };
