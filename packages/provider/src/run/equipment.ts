import { basename, join } from 'node:path';
import { attempt } from '@coppice/core';
import { isHeldBy } from '@coppice/lease';
import { type Clone, type EquipmentRecord, equipmentRecords, leaseSlot, type Run } from '@coppice/store';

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
