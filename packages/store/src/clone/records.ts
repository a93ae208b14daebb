import { dirname, join } from 'node:path';
import { type CoppiceError, listRecordFiles, readRecord, removeFile, toCoppiceError, writeRecord } from '@coppice/core';
import { STORED, type StoredFormat, storedFile } from '../formats/table.ts';
import type { Clone } from './clone.ts';
import { branchKey } from './layout.ts';

export interface UnreadableRecord {
  /** The branch's key, which also names its folder and its lease. */
  key: string;
  file: string;
  error: CoppiceError;
}

/** One record a branch, in a folder of the clone's store. Only the holder of the branch's lease writes it. */
export interface BranchRecords<T> {
  read(clone: Pick<Clone, 'store'>, branch: string): T | undefined;
  write(clone: Clone, record: T): void;
  remove(clone: Clone, branch: string): void;
  /** One broken record does not hide the others. */
  list(clone: Clone): { records: T[]; unreadable: UnreadableRecord[] };
}

export const worktreeRecords = branchRecords(STORED.worktree);
export const equipmentRecords = branchRecords(STORED.equipment);
export const deliveryRecords = branchRecords(STORED.delivery);
/** Written under the fence's own lock, since a checkpoint takes no lease. */
export const publishedRecords = branchRecords(STORED.published);
export const untrustedMarks = branchRecords(STORED.untrusted);

/** The keys of the branches that have a worktree, whether or not its record can be read. */
export function listRecordKeys(clone: Clone): Set<string> {
  const { records, unreadable } = worktreeRecords.list(clone);
  return new Set([...records.map(({ branch }) => branchKey(branch)), ...unreadable.map(({ key }) => key)]);
}

function branchRecords<T extends { branch: string }>(format: StoredFormat<T>): BranchRecords<T> {
  const fileOf = ({ store }: Pick<Clone, 'store'>, branch: string): string =>
    storedFile(format, store, branchKey(branch));
  return {
    read: (clone, branch) => readRecord(fileOf(clone, branch), format),
    write: (clone, record) => writeRecord(fileOf(clone, record.branch), format, record),
    remove: (clone, branch) => removeFile(fileOf(clone, branch)),
    list: ({ store }) => {
      const records: T[] = [];
      const unreadable: UnreadableRecord[] = [];
      const folder = dirname(storedFile(format, store));
      for (const name of listRecordFiles(folder)) {
        const file = join(folder, name);
        try {
          const record = readRecord(file, format);
          if (record) records.push(record);
        } catch (error) {
          unreadable.push({ key: name.slice(0, -'.json'.length), file, error: toCoppiceError(error) });
        }
      }
      return { records, unreadable };
    },
  };
}
