// Reads an index as gitformat-index(5) describes it. Git stores file times to the nanosecond but compares whole seconds,
// and it has no command that takes new stat data without reading each file again.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readFileSync, readSync, renameSync, writeFileSync } from 'node:fs';
import { decodeBytes } from '@coppice/core';

export interface IndexFile {
  bytes: Buffer;
  hashLength: number;
  entries: IndexEntry[];
}

export interface IndexEntry {
  path: string;
  kind: 'file' | 'executable' | 'link' | 'other';
  /** Where the entry starts in `bytes`. */
  offset: number;
}

/** The part of a file's stat data that changes when the file does. */
interface FileStamp {
  ctimeNs: bigint;
  mtimeNs: bigint;
  ino: bigint;
  size: bigint;
}

export const SECOND_NS = 1_000_000_000n;

export const FIELD = { ctime: 0, mtime: 8, ino: 20, mode: 24, size: 36, oid: 40 };
export const HAS_MORE_FLAGS = 0x4000;
export const LONGEST_NAME = 0xfff;
const NOT_ASCII = /[\x80-\xff]/;

/**
 * `anyOid` tells the repository's hash. `kinds` leaves out the other entries, whose names are most of the cost.
 * Undefined for a split index or a newer version, which only git can read.
 */
export function readIndexFile(
  file: string,
  anyOid: string,
  kinds?: readonly IndexEntry['kind'][],
): IndexFile | undefined {
  const bytes = readFileSync(file);
  return parseIndex(bytes, anyOid, (offset) => kinds?.includes(kindAt(bytes, offset)) ?? true);
}

/** As `readIndexFile`. `wants` is given where each entry starts and ends. */
export function parseIndex(
  bytes: Buffer,
  anyOid: string,
  wants: (start: number, end: number) => boolean,
): IndexFile | undefined {
  const hashLength = anyOid.length / 2;
  const version = bytes.length < 12 ? 0 : bytes.readUInt32BE(4);
  if (version < 2 || version > 4) return undefined;
  const entries: IndexEntry[] = [];
  let name = '';
  let offset = 12;
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const flags = offset + FIELD.oid + hashLength;
    if (flags + 2 > bytes.length) return undefined;
    let start = flags + (bytes.readUInt16BE(flags) & HAS_MORE_FLAGS ? 4 : 2);
    let dropped = -1;
    // In version 4 a name starts with how many bytes to take off the end of the one before it.
    for (let more = version === 4 ? 128 : 0; more; more = (bytes[start++] ?? 0) & 128)
      dropped = (dropped + 1) * 128 + ((bytes[start] ?? 0) & 127);
    // The flags hold the length of a name, or the most that fits there.
    let end = version === 4 ? start : start + (bytes.readUInt16BE(flags) & LONGEST_NAME);
    while (bytes[end]) end++;
    if (end >= bytes.length) return undefined;
    const isWanted = wants(offset, end);
    if (version === 4) name = name.slice(0, name.length - dropped) + bytes.toString('latin1', start, end);
    else if (isWanted) name = bytes.toString('latin1', start, end);
    if (isWanted) {
      const path = NOT_ASCII.test(name) ? decodeBytes(Buffer.from(name, 'latin1')) : name;
      entries.push({ path, kind: kindAt(bytes, offset), offset });
    }
    offset = version === 4 ? end + 1 : offset + ((end - offset + 8) & ~7);
  }
  for (; offset + 8 <= bytes.length - hashLength; offset += 8 + bytes.readUInt32BE(offset + 4)) {
    if (bytes.toString('latin1', offset, offset + 4) === 'link') return undefined;
  }
  return { bytes, hashLength, entries };
}

export function kindAt(bytes: Buffer, offset: number): IndexEntry['kind'] {
  const mode = bytes.readUInt32BE(offset + FIELD.mode);
  return mode === 0o100644 ? 'file' : mode === 0o100755 ? 'executable' : mode === 0o120000 ? 'link' : 'other';
}

/** Not for an index that git may be using. */
export function writeIndexFile(file: string, { bytes, hashLength }: IndexFile): void {
  const end = bytes.length - hashLength;
  const hash = createHash(hashLength === 20 ? 'sha1' : 'sha256').update(bytes.subarray(0, end));
  hash.digest().copy(bytes, end);
  writeFileSync(`${file}.new`, bytes);
  renameSync(`${file}.new`, file);
}

export function readTime({ bytes }: IndexFile, { offset }: IndexEntry, time: 'ctime' | 'mtime'): bigint {
  const at = offset + FIELD[time];
  return BigInt(bytes.readUInt32BE(at)) * SECOND_NS + BigInt(bytes.readUInt32BE(at + 4));
}

/** Records these times for the entries, so that git trusts files that have them. The caller has proved their content. */
export function setTimes(
  { bytes }: IndexFile,
  entries: readonly IndexEntry[],
  { ctimeNs, mtimeNs }: Pick<FileStamp, 'ctimeNs' | 'mtimeNs'>,
): void {
  const [ctime, mtime] = [Number(ctimeNs / SECOND_NS), Number(mtimeNs / SECOND_NS)];
  const [ctimeRest, mtimeRest] = [Number(ctimeNs % SECOND_NS), Number(mtimeNs % SECOND_NS)];
  for (const { offset } of entries) {
    bytes.writeUInt32BE(ctime, offset + FIELD.ctime);
    bytes.writeUInt32BE(ctimeRest, offset + FIELD.ctime + 4);
    bytes.writeUInt32BE(mtime, offset + FIELD.mtime);
    bytes.writeUInt32BE(mtimeRest, offset + FIELD.mtime + 4);
  }
}

/** Whether the file has the entry's inode, size and modification time. The ctime is left to the caller. */
export function matchesEntry(index: IndexFile, entry: IndexEntry, { ino, size, mtimeNs }: FileStamp): boolean {
  const has = (field: number, value: bigint): boolean =>
    index.bytes.readUInt32BE(entry.offset + field) === Number(BigInt.asUintN(32, value));
  return has(FIELD.ino, ino) && has(FIELD.size, size) && readTime(index, entry, 'mtime') === mtimeNs;
}

/** Reads only the header. */
export function countIndexEntries(file: string): number {
  const descriptor = openSync(file, 'r');
  try {
    const header = Buffer.alloc(12);
    readSync(descriptor, header);
    return header.readUInt32BE(8);
  } finally {
    closeSync(descriptor);
  }
}
