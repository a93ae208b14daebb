// Tells whether git's own files are whole. Git gives up at the first that is not, so they are read directly, as
// gitrepository-layout(5) and gitformat-index(5) describe them.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { fsPath, hasCode, ifPresent, listFolder, readEntries, readIfPresent, statIfPresent } from '@coppice/core';

const REF_CONTENT = /^(ref: ?refs\/[^\s\0]+|(?!0{40})[0-9a-f]{40}(?:[0-9a-f]{24})?)(\s|$)/;
const LARGEST_CHECKED = 32 * 1024 * 1024;

/** For a branch's file or a HEAD. */
export function isRefFileWhole(file: string): boolean {
  return REF_CONTENT.test(readIfPresent(file) ?? '');
}

/** The full names of the refs that are files of their own. */
export function listLooseRefs(gitDir: string, folder = 'refs'): string[] {
  return (ifPresent(() => readEntries(join(gitDir, folder))) ?? []).flatMap(({ name, isFolder }) => {
    if (name.startsWith('.') || name.endsWith('.lock')) return [];
    return isFolder ? listLooseRefs(gitDir, `${folder}/${name}`) : `${folder}/${name}`;
  });
}

/** Git does not look at the checksum when it reads an index. With `index.skipHash` that is all zeros. */
export function isIndexWhole(file: string): boolean {
  const bytes = ifPresent(() => readFileSync(file));
  if (!bytes || bytes.length < 32 || bytes.toString('latin1', 0, 4) !== 'DIRC') return false;
  const hasChecksum = (name: string, size: number): boolean =>
    createHash(name).update(bytes.subarray(0, -size)).digest().equals(bytes.subarray(-size));
  return hasChecksum('sha1', 20) || hasChecksum('sha256', 32) || bytes.subarray(-20).every((byte) => byte === 0);
}

/** The files of the loose objects that are empty or cut short, by object id. Git never writes over one. */
export function findDamagedObjects(gitDir: string): Map<string, string> {
  const objects = join(gitDir, 'objects');
  const loose = listFolder(objects)
    .filter((start) => /^[0-9a-f]{2}$/.test(start))
    .flatMap((start) =>
      listFolder(join(objects, start)).map((rest) => [start + rest, join(objects, start, rest)] as const),
    );
  return new Map(loose.filter(([oid, file]) => /^[0-9a-f]{40,}$/.test(oid) && !isObjectWhole(file)));
}

/** A very large object is not checked. */
function isObjectWhole(file: string): boolean {
  if ((statIfPresent(file)?.size ?? 0) > LARGEST_CHECKED) return true;
  // A gc may have packed it meanwhile.
  const bytes = ifPresent(() => readFileSync(fsPath(file)));
  try {
    return !bytes || inflateSync(bytes, { maxOutputLength: LARGEST_CHECKED }).length > 0;
  } catch (error) {
    return hasCode(error, 'ERR_BUFFER_TOO_LARGE');
  }
}
