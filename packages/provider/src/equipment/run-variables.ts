// The variables that Coppice set for the latest run, by which another process runs a command in it.
// They may be secrets, so they are kept in the run's own folder, which only its user can read.
import { readRecord, writeRecord } from '@coppice/core';
import { type EquipmentRecord, STORED, storedFile } from '@coppice/store';
import type { Equipment } from './equipment.ts';

export function saveRunVariables({ given, variables }: Equipment): void {
  writeRecord(variablesFile(given), STORED.variables, { runId: given.runId, variables });
}

/** Undefined if the run was started by a version that kept none. */
export function readRunVariables(given: EquipmentRecord): Record<string, string> | undefined {
  const saved = readRecord(variablesFile(given), STORED.variables);
  return saved?.runId === given.runId ? saved.variables : undefined;
}

function variablesFile({ folder }: EquipmentRecord): string {
  return storedFile(STORED.variables, folder);
}
