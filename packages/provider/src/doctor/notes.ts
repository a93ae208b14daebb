// The records that hold no work and that a command can do without.
import { join } from 'node:path';
import { listFolder, type RecordFormat, readRecord, removeFile } from '@coppice/core';
import { listRegistrations } from '@coppice/git';
import {
  APPLIED_FORMAT,
  type Clone,
  equipmentRecords,
  ORIGIN_FORMAT,
  SNAPSHOT_CACHE_FORMAT,
  SPARE_FORMAT,
  TEARDOWN_FORMAT,
  TRASH_FORMAT,
  trashFolder,
} from '@coppice/store';
import { poolOf } from '../pool/recycle.ts';
import type { Problem } from './problem.ts';
import { unreadableRecord } from './records.ts';

export function checkNotes(clone: Clone): Problem[] {
  const gitDirs = listRegistrations(clone.commonDir).map(({ gitDir }) => gitDir);
  const { records, unreadable } = equipmentRecords.list(clone);
  const runFolders = records.map(({ folder }) => folder);
  return [
    ...unreadable.map(({ error, file }) => deletable(error, file, "its run's teardown is then skipped.")),
    ...checkEach(runFolders, 'teardown.json', TEARDOWN_FORMAT, "its run's teardown is then skipped."),
    ...checkEach([clone.store], 'snapshot.json', SNAPSHOT_CACHE_FORMAT, 'the next create writes it anew.'),
    ...checkEach(gitDirs, 'coppice-origin.json', ORIGIN_FORMAT, 'its worktree then does not become a spare.'),
    ...checkEach(gitDirs, 'coppice-applied.json', APPLIED_FORMAT, 'the next apply then merges all of the work.'),
    ...checkEach(listPaths(poolOf(clone)), 'spare.json', SPARE_FORMAT, 'its spare is then not used.'),
  ];
}

export function checkTrash(home: string): Problem[] {
  return checkEach(listPaths(trashFolder(home)), 'trash.json', TRASH_FORMAT, 'the files beside it stay for a week.');
}

function checkEach(folders: readonly string[], name: string, format: RecordFormat<unknown>, effect: string): Problem[] {
  return folders.flatMap((folder) => {
    try {
      readRecord(join(folder, name), format);
      return [];
    } catch (error) {
      return deletable(error, join(folder, name), effect);
    }
  });
}

function deletable(error: unknown, file: string, effect: string): Problem {
  return unreadableRecord(error, file, `deletes it; ${effect}`, () => void removeFile(file));
}

function listPaths(folder: string): string[] {
  return listFolder(folder).map((name) => join(folder, name));
}
