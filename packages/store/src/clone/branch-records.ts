import { join } from 'node:path';
import {
  type CoppiceError,
  listRecordFiles,
  type RecordFormat,
  readRecord,
  removeFile,
  toCoppiceError,
  writeRecord,
} from '@coppice/core';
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
  read(clone: Clone, branch: string): T | undefined;
  write(clone: Clone, record: T): void;
  remove(clone: Clone, branch: string): void;
  /** One broken record does not hide the others. */
  list(clone: Clone): { records: T[]; unreadable: UnreadableRecord[] };
}

export function branchRecords<T extends { branch: string }>(folder: string, format: RecordFormat<T>): BranchRecords<T> {
  const fileOf = ({ store }: Clone, branch: string): string => join(store, folder, `${branchKey(branch)}.json`);
  return {
    read: (clone, branch) => readRecord(fileOf(clone, branch), format),
    write: (clone, record) => writeRecord(fileOf(clone, record.branch), format, record),
    remove: (clone, branch) => removeFile(fileOf(clone, branch)),
    list: ({ store }) => {
      const records: T[] = [];
      const unreadable: UnreadableRecord[] = [];
      for (const name of listRecordFiles(join(store, folder))) {
        const file = join(store, folder, name);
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
