import type { RecordFormat } from '@coppice/core';
import * as z from 'zod/mini';

const text = z.string();
const survivors = z.array(z.object({ pid: z.int(), started: z.nullable(text) }));

const schema = z.object({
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
export type EquipmentRecord = z.infer<typeof schema>;

export const EQUIPMENT_FORMAT: RecordFormat<EquipmentRecord> = { version: 1, schema };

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
