// The disposable records, which hold no work. A damaged one is deleted.
import { join } from 'node:path';
import { listFolder, readRecord, removeFile } from '@coppice/core';
import { listRegistrations } from '@coppice/git';
import { type Clone, equipmentRecords, STORED, type StoredIn, storedFile, trashFolder } from '@coppice/store';
import { poolOf } from '../pool/recycle.ts';
import type { Problem } from './problem.ts';
import { unreadableRecord } from './records.ts';

export function checkNotes(clone: Clone): Problem[] {
  const { records, unreadable } = equipmentRecords.list(clone);
  return [
    ...unreadable.map(({ error, file }) => deletable(error, file, STORED.equipment.ifDeleted)),
    ...checkNotesIn(
      'equipment',
      records.map(({ folder }) => folder),
    ),
    ...checkNotesIn('store', [clone.store]),
    ...checkNotesIn(
      'registration',
      listRegistrations(clone.commonDir).map(({ gitDir }) => gitDir),
    ),
    ...checkNotesIn('spare', listPaths(poolOf(clone))),
  ];
}

export function checkTrash(home: string): Problem[] {
  return checkNotesIn('trash', listPaths(trashFolder(home)));
}

function checkNotesIn(place: StoredIn, folders: readonly string[]): Problem[] {
  const problems: Problem[] = [];
  for (const format of Object.values(STORED)) {
    if (format.place !== place || !format.ifDeleted || format.file.includes('*')) continue;
    for (const file of folders.map((folder) => storedFile(format, folder))) {
      try {
        readRecord<unknown>(file, format);
      } catch (error) {
        problems.push(deletable(error, file, format.ifDeleted));
      }
    }
  }
  return problems;
}

function deletable(error: unknown, file: string, effect: string | undefined): Problem {
  return unreadableRecord(error, file, `deletes it; ${effect}`, () => void removeFile(file));
}

function listPaths(folder: string): string[] {
  return listFolder(folder).map((name) => join(folder, name));
}
