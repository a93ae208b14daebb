import { basename, join } from 'node:path';
import { isHeldBy } from '@coppice/lease/follower';
import { attempt } from '@coppice/lease/processes';
import * as z from 'zod/mini';
import type { Clone } from '../clone/clone.ts';
import { leaseSlot } from '../clone/layout.ts';
import { type BranchRecords, branchRecords } from '../records/store.ts';
import type { Run } from '../run/hold.ts';

const text = z.string();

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
  /** The machine's folder, as the run knew it. */
  machine: text,
  ports: z.object({ base: z.int(), count: z.int(), named: z.record(text, z.int()) }),
  /** The links in the private home. */
  shared: z.array(text),
  pane: z.nullable(z.object({ socket: text, id: text, outerTag: text })),
  keepProcesses: z.array(text),
  /** Processes of this run and earlier ones that their endings left running. They may use the folders still. */
  survivors: z.optional(z.array(z.object({ pid: z.int(), started: z.nullable(text) }))),
  /** The name of the run's own folder, if a survivor had the guards in the usual one. */
  runFolderName: z.optional(text),
  /** The run's processes have been ended and its ports given back. */
  stopped: z.boolean(),
  /** Teardown has run, and the worktree was kept after all. */
  tornDown: z.boolean(),
});

/** What the latest run in a worktree was given, so that any process can end it. */
export type EquipmentRecord = z.infer<typeof schema>;

export const equipmentRecords: BranchRecords<EquipmentRecord> = branchRecords('equipment', { version: 1, schema });

/** Undefined if it is damaged too: that must not stand between a user and the work. */
export function readEquipment({ clone, record }: Pick<Run, 'clone' | 'record'>): EquipmentRecord | undefined {
  // In a copy of a clone, the record describes a run of the original.
  const found = record.commonDir === clone.commonDir && attempt(() => equipmentRecords.read(clone, record.branch));
  return found && found.id === record.id ? found : undefined;
}

/** One whose lease cannot be read counts as live. */
export function listLiveRuns(clone: Clone): EquipmentRecord[] {
  return equipmentRecords
    .list(clone)
    .records.filter(
      ({ stopped, branch, runId }) => !stopped && attempt(() => isHeldBy(leaseSlot(clone, branch), runId)) !== false,
    );
}

export function stateFolder({ folder }: Pick<EquipmentRecord, 'folder'>): string {
  return join(folder, 'state');
}

export function homeFolder(record: EquipmentRecord): string {
  return join(stateFolder(record), 'home');
}

/** Coppice's own files for one run: guards, logs and notes. The next run starts it afresh. */
export function runFolder({
  folder,
  runFolderName = 'run',
}: Pick<EquipmentRecord, 'folder' | 'runFolderName'>): string {
  return join(folder, basename(runFolderName));
}
