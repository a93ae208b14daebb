import * as z from 'zod/mini';
import { type BranchRecords, branchRecords } from './store.ts';

const text = z.string();

const schema = z.object({
  branch: text,
  runId: text,
  command: text,
  deliveredAt: text,
  commit: text,
  baseCommit: text,
  baseline: z.nullable(text),
  /** Whether Coppice made the branch. One that it only continued is never its to delete. */
  madeBranch: z.boolean(),
  /** The full name of the branch that the work is meant for. */
  target: z.nullable(text),
});

/** What is remembered of a branch once its worktree is gone. */
export type DeliveryRecord = z.infer<typeof schema>;

export const deliveryRecords: BranchRecords<DeliveryRecord> = branchRecords('delivered', { version: 1, schema });
