// What a sync notes in a branch's record before it changes anything, so that the next holder can finish or undo it.
import * as z from 'zod/mini';

const text = z.string();

/** What the records say once the branch is at `commit`. */
export const syncedBase = z.object({
  commit: text,
  baseCommit: text,
  baseline: z.nullable(text),
  startCommit: text,
  target: z.nullable(text),
  /** A baseline whose content is in the run's own commits. */
  lostBaseline: z.optional(text),
});

export type SyncedBase = z.infer<typeof syncedBase>;

/** A worktree's tip, with the trees of its index and of its files. The files have no sidecar. */
const state = z.object({ commit: text, index: text, files: text });

export type CheckoutState = z.infer<typeof state>;

export const syncNote = z.object({
  before: state,
  /** The commit that the files are being taken to, and the tree that they then have. */
  onto: text,
  files: text,
  /** What no tree held before. It is neither taken nor deleted, whatever the new files say about ignoring it. */
  leftOut: z.array(text),
  /** Set if the branch is being moved. Otherwise a conflict is being shown. */
  after: z.optional(z.object({ index: text, base: syncedBase })),
  /** Set while a command works on the conflict: the ref that takes what it has done. */
  attemptRef: z.optional(text),
});

export type SyncNote = z.infer<typeof syncNote>;
