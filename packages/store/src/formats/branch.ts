import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';
import { inheritedWork, restoreNote } from './checkpoint.ts';
import { syncedBase, syncNote } from './sync.ts';

const text = z.string();
const maybeText = z.nullable(text);
const metadata = z.optional(z.record(text, z.unknown()));

const worktree = z.object({
  /** The run that made the worktree. */
  id: text,
  /** The latest run in it. */
  runId: text,
  command: text,
  /** The client that started the latest run, such as Archon's adapter. The first version said this only in `command`. */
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
  /** Set from the adoption of a worktree until its new run is ready. */
  starting: z.optional(z.boolean()),
  /** How the latest run left it. `released` is shown as idle, and `active` without a live lease as abandoned. */
  state: z.enum(['active', 'released', 'preserved']),
  reason: maybeText,
  /** Set while the branch is being moved to this commit, which the worktree's index does not know yet. */
  delivering: maybeText,
  /** Set from just before a delivery moves the branch, so that a move to a commit that is not whole can be undone. */
  move: z.optional(z.object({ from: maybeText, to: text })),
  /** Set while a sync changes the worktree's files. */
  syncing: z.optional(syncNote),
  restoring: z.optional(restoreNote),
  /** Set while `making` or `removing`: if the worktree goes, the branch goes too, if it is still at this commit. */
  dropBranchAt: maybeText,

  /** Whether the branch was made with the worktree. */
  madeBranch: z.boolean(),
  /** The branch's tip before any baseline was added. */
  startCommit: text,
  /** The branch's tip when the worktree became ready. For a fork it is the base, since all above that is work. */
  initialCommit: text,
  baseCommit: text,
  baseline: maybeText,
  inherited: z.optional(inheritedWork),
  /** The full name of the branch that the work is meant for. */
  target: maybeText,
  /** Whether its code comes from a pull request that anyone may have written. */
  untrusted: z.boolean(),
  /** Set if its branch is that of a pull request from the repository itself. */
  pullRequest: z.optional(z.boolean()),
  /** Set if the latest run had a sandbox. */
  sandboxed: z.optional(z.boolean()),
  /** Set if the latest run may push a baseline from inside its sandbox. */
  mayPushBaseline: z.optional(z.boolean()),
  /** Set if checkpoints are taken while a command of the latest run runs. */
  checkpointEveryMs: z.optional(z.number()),
  /** Set if those are pushed: to this remote, or to the usual one. */
  checkpointPush: z.optional(z.union([text, z.boolean()])),
  identity: z.nullable(z.object({ name: text, email: text })),
  metadata,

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

export type WorktreeRecord = z.infer<typeof worktree>;

export const WORKTREE_FORMAT: RecordFormat<WorktreeRecord> = { version: 1, schema: worktree };

/** The work that was last applied, and the checkout that got it. */
const appliedSchema = z.object({ commit: text, baseCommit: text, path: text });

export type AppliedNote = z.infer<typeof appliedSchema>;

const delivery = z.object({
  branch: text,
  runId: text,
  command: text,
  task: z.optional(text),
  metadata,
  exitCode: z.nullable(z.number()),
  deliveredAt: text,
  commit: text,
  baseCommit: text,
  baseline: z.nullable(text),
  /** Whether a run rewrote history so that a baseline's content may be in commits that do not say so. */
  baselineMixedIn: z.boolean(),
  /** That baseline. */
  lostBaseline: z.optional(text),
  /** The commit that the branch's first run started from, below any baseline. */
  startCommit: z.optional(text),
  /** The newest commits that `commit` has merged from elsewhere and `baseCommit` lacks. They are not its work. */
  takenIn: z.optional(z.array(text)),
  /** The commit that joins those to `baseCommit`. No ref keeps it, and it only saves making it again. */
  joinedBase: z.optional(text),
  /** A tip of the branch that was landed, and the target's commit that has it. */
  landed: z.optional(z.object({ tip: text, commit: text })),
  /** Set from just before a sync moves the branch. */
  syncing: z.optional(syncedBase),
  /** Set if commits that the run had pushed still hold its sidecars. */
  pushedSidecars: z.optional(z.pick(worktree, { id: true, sidecars: true, blocks: true })),
  applied: z.nullable(appliedSchema),
  /** Whether Coppice made the branch. One that it only continued is never its to delete. */
  madeBranch: z.boolean(),
  /** The full name of the branch that the work is meant for. */
  target: z.nullable(text),
});

/** What is remembered of a branch once its worktree is gone. */
export type DeliveryRecord = z.infer<typeof delivery>;

export const DELIVERY_FORMAT: RecordFormat<DeliveryRecord> = { version: 1, schema: delivery };

export const APPLIED_FORMAT: RecordFormat<AppliedNote> = { version: 1, schema: appliedSchema };

const survivors = z.array(z.object({ pid: z.int(), started: z.nullable(text) }));

const sandbox = z.object({
  write: z.array(text),
  hide: z.array(text),
  network: z.enum(['private', 'none', 'host']),
  published: z.array(z.object({ port: z.int(), hostPort: z.int() })),
  hostPorts: z.array(z.int()),
  guards: z.array(z.object({ name: text, standIn: maybeText })),
  /** Programs and sockets that must be visible even if they are in /tmp. */
  needed: z.array(text),
});

const equipment = z.object({
  branch: text,
  /** The id of the worktree's record. */
  id: text,
  runId: text,
  command: text,
  /** Lasts as long as the worktree, as `tmpDir` does. */
  folder: text,
  tmpDir: text,
  task: text,
  taskDir: text,
  /** Coppice's temporary folder for this machine, as the run knew it. */
  machine: text,
  ports: z.object({ base: z.int(), count: z.int(), named: z.record(text, z.int()) }),
  /** The links in the private home. */
  shared: z.array(text),
  pane: z.nullable(z.object({ socket: text, id: text, outerTag: text })),
  keepProcesses: z.array(text),
  sandbox: z.optional(sandbox),
  /** Processes of this run and earlier ones that their endings left running. They may use the folders still. */
  survivors: z.optional(survivors),
  /** The name of the run's own folder, if a survivor had the guards in the usual one. */
  runFolderName: z.optional(text),
  /** The run's processes have been ended and its ports given back. */
  stopped: z.boolean(),
  /** Teardown has run, and the worktree was kept after all. */
  tornDown: z.boolean(),
});

/** What the latest run in a worktree was given, so that any process can end it. */
export type EquipmentRecord = z.infer<typeof equipment>;

export const EQUIPMENT_FORMAT: RecordFormat<EquipmentRecord> = { version: 1, schema: equipment };

const kept = z.object({
  /** The id of the worktree that is gone. */
  id: text,
  folder: text,
  tmpDir: text,
  /** Where the survivors' PIDs have a meaning. */
  machine: z.object({ host: text, boot: text, pidSpace: text }),
  survivors,
  since: text,
});

/** The folders of an ended run, which stay for as long as processes that it left running may use them. */
export type KeptFolders = z.infer<typeof kept>;

export const KEPT_FORMAT: RecordFormat<KeptFolders> = { version: 1, schema: kept };
