// What a create reported, by which another process gives a handle with the same fields.
import { attemptOrLog, readRecord, writeRecord } from '@coppice/core';
import { type EquipmentRecord, type HandleFacts, type Run, STORED, storedFile } from '@coppice/store';

export function saveHandleFacts(given: EquipmentRecord, facts: HandleFacts): void {
  writeRecord(storedFile(STORED.handle, given.folder), STORED.handle, facts);
}

/** Without the file, as after a version that wrote none, only what the worktree's record shows is known. */
export function readHandleFacts({ clone, record }: Run, given: EquipmentRecord): HandleFacts {
  const { id, runId, baseline } = record;
  const saved = attemptOrLog(clone.context.logger, 'could not read what a create reported', () =>
    readRecord(storedFile(STORED.handle, given.folder), STORED.handle),
  );
  if (saved?.runId === runId) return saved;
  const unknown = { subfolder: '', installed: null, replayed: [], untrackedCount: 0, warnings: [] };
  return { ...unknown, runId, adopted: id !== runId, sourceDirty: baseline !== null };
}
