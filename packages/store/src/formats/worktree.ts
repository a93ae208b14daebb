import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const text = z.string();
const maybeText = z.nullable(text);

const schema = z.object({
  /** The run that made the worktree. */
  id: text,
  /** The latest run in it. */
  runId: text,
  command: text,
  /** The integration that started the latest run, such as Archon's adapter. The first release said this only in `command`. */
  client: z.optional(text),
  branch: text,
  path: text,
  /** The name of its folder in `<common dir>/worktrees`; null until git has made that. */
  registration: maybeText,
  /** Where the clone was when this was written. It differs in a clone that was moved or copied since. */
  commonDir: text,
  /** The checkout that the latest run was started from; null for a bare clone. */
  source: maybeText,
  createdAt: text,
  usedAt: text,

  /** `ready` is written last, so a worktree that is still `making` has never held work. */
  phase: z.enum(['making', 'ready', 'removing']),
  /** How the latest run left it. `active` without a live lease means abandoned. */
  state: z.enum(['active', 'released', 'preserved']),
  reason: maybeText,
  /** Set while the branch is being moved to this commit, which the worktree's index does not know yet. */
  delivering: maybeText,
  /** Set from just before a delivery moves the branch, so that a move to a commit that is not whole can be undone. */
  move: z.optional(z.object({ from: maybeText, to: text })),
  /** Set while `making` or `removing`: if the worktree goes, the branch goes too, if it is still at this commit. */
  dropBranchAt: maybeText,

  /** Whether the branch was made with the worktree. */
  madeBranch: z.boolean(),
  /** The branch's tip before any baseline was added. */
  startCommit: text,
  /** The branch's tip when the worktree became ready. */
  initialCommit: text,
  baseCommit: text,
  baseline: maybeText,
  /** The full name of the branch that the work is meant for. */
  target: maybeText,
  /** Whether its code comes from a pull request that anyone may have written. */
  untrusted: z.boolean(),
  /** Set if its branch is that of a pull request from the repository itself. */
  pullRequest: z.optional(z.boolean()),
  identity: z.nullable(z.object({ name: text, email: text })),

  /** The settings as they were at the start, so that editing them cannot turn work into a sidecar or a cache. */
  sidecarPatterns: z.array(text),
  cachePatterns: z.array(text),
  /** Files that the engine put there, each with a fingerprint of what it put. */
  sidecars: z.array(z.object({ path: text, fingerprint: text })),
  blocks: z.array(z.object({ path: text, text, createdFile: z.boolean() })),
  /** The stashes that are pinned for as long as the worktree exists. */
  stashes: z.array(z.object({ commit: text, subject: text })),
  /** The git directories of the source's submodules that have a baseline pinned for this worktree. */
  submoduleBaselines: z.array(text),
});

export type WorktreeRecord = z.infer<typeof schema>;

export const WORKTREE_FORMAT: RecordFormat<WorktreeRecord> = { version: 1, schema };
