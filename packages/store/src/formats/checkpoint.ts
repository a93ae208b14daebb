// A checkpoint describes itself in the last line of its commit's message, so that it needs no record of this clone.
// The commit's parents keep every commit and tree that the description names, apart from those of submodules.
import { attempt } from '@coppice/core';
import * as z from 'zod/mini';

export const CHECKPOINT_TRAILER = 'Coppice-Checkpoint';
export const CHECKPOINT_FORMAT = 1;

const text = z.string();
const oid = z.string().check(z.regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/));

/** Whose work is whose in the history of `head`. */
const lineage = z.object({
  startCommit: oid,
  /** Always in that history. */
  baseCommit: oid,
  baseline: z.nullable(oid),
  /** The newest commits from elsewhere that `baseCommit` lacks. They are not the run's work. */
  takenIn: z.array(oid),
  /** Set if a baseline's content may be in commits that do not say so. `lostBaseline` is that baseline. */
  baselineMixedIn: z.boolean(),
  lostBaseline: z.optional(oid),
  /** The full name of the branch that the work is meant for. */
  target: z.nullable(text),
});

const submodule = z.object({
  path: text,
  head: oid,
  /** `head`, or a commit on it that has what was uncommitted. */
  files: oid,
  start: z.nullable(oid),
  /** The path from the clone's git directory to the repository that keeps `files`. */
  home: z.nullable(text),
  startsAtBaseline: z.boolean(),
});

const note = z.object({
  version: z.literal(CHECKPOINT_FORMAT),
  branch: text,
  runId: text,
  /** The `id` and `baseCommit` of the worktree's record. */
  worktreeId: text,
  recordedBase: oid,
  createdAt: text,
  reason: text,
  label: z.nullable(text),
  head: oid,
  /** Null on a detached HEAD. */
  headBranch: z.nullable(text),
  /** Where `branch` was; null if the run had deleted it. */
  tip: z.nullable(oid),
  /** The tree of the index; null if that is HEAD's. */
  index: z.nullable(oid),
  /** A stopped git command or open conflicts. `tree` has git's files for that. */
  stopped: z.nullable(z.object({ operation: z.nullable(text), tree: oid })),
  lineage,
  untrusted: z.boolean(),
  sandboxed: z.boolean(),
  /** What it takes to find sidecars that the run had committed. It has none of their content. */
  sidecars: z.object({
    since: oid,
    patterns: z.array(text),
    paths: z.array(text),
    blocks: z.array(z.object({ path: text, createdFile: z.boolean() })),
  }),
  submodules: z.array(submodule),
});

export type CheckpointNote = z.infer<typeof note>;
export type Lineage = z.infer<typeof lineage>;
export type SubmoduleState = z.infer<typeof submodule>;

/** Undefined for a commit that is no checkpoint, or one of a later version. */
export function parseCheckpointNote(message: string): CheckpointNote | undefined {
  const line = message.trimEnd().split('\n').at(-1) ?? '';
  if (!line.startsWith(`${CHECKPOINT_TRAILER}: `)) return undefined;
  return note.safeParse(attempt(() => JSON.parse(line.slice(CHECKPOINT_TRAILER.length + 2)))).data;
}

/** In a worktree's record: the commits that it was given with a fork or a restore, which count as its own work. */
export const inheritedWork = z.object({
  tips: z.array(text),
  /** What these reach is not among them. */
  upstream: z.array(text),
  baselineMixedIn: z.boolean(),
});

/** In a worktree's record, while a restore changes the worktree. */
export const restoreNote = z.object({
  /** The refs of the checkpoint that is being restored, and of the one that has what was there. */
  to: text,
  saved: text,
  /** What no tree held before. It stays, whatever the restored files say about ignoring it. */
  leftOut: z.array(text),
});
