// A run's equipment is what it has beside its files: ports, a TMPDIR, state and task folders, a private home and guards.

import { basename, join } from 'node:path';
import { attemptOrLog } from '@coppice/core';
import { isHeldBy } from '@coppice/lease';
import type { CommandRunner, RunEnvironment } from '@coppice/runtime';
import {
  type Clone,
  type EquipmentRecord,
  equipmentRecords,
  leaseSlot,
  type Run,
  type RunReport,
} from '@coppice/store';

/** What it takes to run a command for a run, and to stop it. */
export type RunControl = { given: EquipmentRecord; runner: CommandRunner };

/** Only the process that started the run has this object. Other processes have only the record. */
export interface Equipment extends RunEnvironment, RunControl {
  /** The folder that is first on the PATH, if there are guards. */
  guards: string | undefined;
  /** Set when the run is stopped, since its files may be removed next. */
  report?: RunReport;
}

/** Also undefined if the record is damaged, so that the run's work can still be delivered. */
export function readEquipment({ clone, record }: Pick<Run, 'clone' | 'record'>): EquipmentRecord | undefined {
  // In a copy of a clone, the record describes a run of the original.
  if (record.commonDir !== clone.commonDir) return undefined;
  const found = attemptOrLog(clone.context.logger, "could not read a run's equipment", () =>
    equipmentRecords.read(clone, record.branch),
  );
  return found?.id === record.id ? found : undefined;
}

/** One whose lease cannot be read counts as live. */
export function listLiveRuns(clone: Clone): EquipmentRecord[] {
  const isLive = ({ branch, runId }: EquipmentRecord): boolean =>
    attemptOrLog(clone.context.logger, 'could not read a lease', () => isHeldBy(leaseSlot(clone, branch), runId)) ??
    true;
  return equipmentRecords.list(clone).records.filter((record) => !record.stopped && isLive(record));
}

export function stateFolder({ folder }: Pick<EquipmentRecord, 'folder'>): string {
  return join(folder, 'state');
}

export function homeFolder(record: EquipmentRecord): string {
  return join(stateFolder(record), 'home');
}

/** Coppice's own files for one run: guards, logs and notes. The next run starts it afresh. */
export function runFolder(record: Pick<EquipmentRecord, 'folder' | 'runFolderName'>): string {
  return join(record.folder, basename(record.runFolderName ?? 'run'));
}
