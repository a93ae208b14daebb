// A clone's cached installs. Each is a folder named for its key, which appears and goes by one rename and is never edited:
//   install.json   the record
//   <id>.json      the list of its files
//   <id>/          the files. With the id in their path, a reader cannot mix them with a later entry's of the same key.
// Beside them are `<id>.draft.<pid>` while one is written, and an empty `<key>.uncached` for a result that cannot be copied.
import { createHash } from 'node:crypto';
import { lutimesSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  deleteTree,
  ifPresent,
  ignoreCodes,
  listOwnFolders,
  listTree,
  measureDiskUsage,
  randomId,
  readIfPresent,
  readRecord,
  replaceRecord,
  statIfPresent,
  syncPaths,
} from '@coppice/core';
import { identifyProcess } from '@coppice/processes';
import { type Clone, type InstallInfo, type InstallRecord, STORED, storedFile } from '@coppice/store';
import type { Item } from '../paths/listing.ts';
import { moveAside } from '../removed-folder.ts';

export interface CacheEntry {
  path: string;
  record: InstallRecord;
  items: Item[];
  /** The folder of its files. */
  files: string;
}

export interface CacheFolder {
  path: string;
  kind: 'entry' | 'draft' | 'uncached';
  /** Undefined if it is damaged, or is no entry. */
  record: InstallRecord | undefined;
  usedAt: number;
}

export const UNREADABLE_RECORD = ['RECORD_UNREADABLE', 'RECORD_TOO_NEW', 'EACCES', 'EISDIR', 'EIO'] as const;

export function cachesFolder(home: string): string {
  return join(home, 'installs');
}

export function cacheOf({ context, key }: Clone): string {
  return join(cachesFolder(context.home), key);
}

/** Undefined if there is none, or it is damaged. */
export function readEntry(path: string): CacheEntry | undefined {
  const record = readInstallRecord(path);
  const list = record && ignoreCodes(UNREADABLE_RECORD, () => readIfPresent(join(path, `${record.id}.json`)));
  if (!record || !list || digestOf(list) !== record.listDigest) return undefined;
  return { path, record, items: JSON.parse(list), files: join(path, record.id) };
}

/** Writes an entry, whose files `fill` puts in place. Returns undefined if another process wrote one first. */
export async function writeEntry(
  path: string,
  facts: Omit<InstallRecord, 'id' | 'listDigest' | 'bytes' | 'fileCount'>,
  items: Item[],
  fill: (files: string) => Promise<unknown>,
): Promise<CacheEntry | undefined> {
  const id = randomId();
  const draft = join(dirname(path), `${id}.draft.${process.pid}`);
  try {
    // Installs may hold what a registry gave only to this user.
    mkdirSync(join(draft, id), { recursive: true, mode: 0o700 });
    await fill(join(draft, id));
    const list = JSON.stringify(items);
    writeFileSync(join(draft, `${id}.json`), list);
    const fileCount = items.filter(({ kind }) => kind !== 'folder').length;
    const record = { ...facts, id, listDigest: digestOf(list), bytes: measureDiskUsage(draft), fileCount };
    replaceRecord(storedFile(STORED.install, draft), STORED.install, record);
    // Otherwise a power cut could leave the entry's name on files with no content.
    await syncPaths(draft, listTree(draft));
    if (statIfPresent(path) && !readEntry(path)) dropFromCache(path);
    return ignoreCodes(['ENOTEMPTY', 'EEXIST'], () => {
      renameSync(draft, path);
      return { path, record, items, files: join(path, id) };
    });
  } finally {
    deleteTree(draft);
  }
}

export function markUsed({ path }: CacheEntry): void {
  ifPresent(() => lutimesSync(path, new Date(), new Date()));
}

/** A create that is copying from it notices, and installs for itself. Leaves the deleting to a janitor. */
export function dropFromCache(path: string): void {
  ifPresent(() => moveAside(dirname(dirname(dirname(path))), path));
}

/** The most recently used first. Leaves out the drafts that are being written. */
export function listCache(cache: string): CacheFolder[] {
  return listOwnFolders(cache)
    .flatMap((name): CacheFolder[] => {
      const [path, [, kind, pid]] = [join(cache, name), name.split('.')];
      const usedAt = statIfPresent(path)?.mtimeMs;
      if (usedAt === undefined || (kind === 'draft' && identifyProcess(Number(pid)))) return [];
      if (kind === 'draft' || kind === 'uncached') return [{ path, kind, record: undefined, usedAt }];
      return [{ path, kind: 'entry', record: readInstallRecord(path), usedAt }];
    })
    .sort((one, other) => other.usedAt - one.usedAt);
}

/** Of a list from `listCache`, the entries for which the more recently used ones leave no room. */
export function findExcess(folders: readonly CacheFolder[], limit: number): CacheFolder[] {
  let room = limit;
  return folders.filter(({ record }) => {
    if (!record) return false;
    if (record.bytes > room) return true;
    room -= record.bytes;
    return false;
  });
}

export function describeInstalls(clone: Clone): InstallInfo[] {
  return listCache(cacheOf(clone)).flatMap(({ path, record, usedAt }) => {
    if (!record) return [];
    const { command, bytes, fileCount } = record;
    return { path, repo: clone.root, command, bytes, fileCount, usedAt: new Date(usedAt).toISOString() };
  });
}

function readInstallRecord(path: string): InstallRecord | undefined {
  return ignoreCodes(UNREADABLE_RECORD, () => readRecord(storedFile(STORED.install, path), STORED.install));
}

function digestOf(list: string): string {
  return createHash('sha1').update(list).digest('base64url');
}
