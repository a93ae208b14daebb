// Reads an index as gitformat-index(5) describes it. Git stores file times to the nanosecond but compares whole seconds,
// and it has no command that takes new stat data without reading each file again.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readFileSync, readSync, renameSync, writeFileSync } from 'node:fs';
import { decodeBytes } from '@coppice/core';

export interface IndexFile {
  bytes: Buffer;
  hashLength: number;
  /** Where each entry starts in `bytes`, in the order of their names. */
  offsets: number[];
  /** Only for version 4, where a name depends on the one before it. As `nameAt` returns them. */
  names: string[] | undefined;
  /** Decoded on first use, which is most of the cost of a large index. */
  readonly entries: IndexEntry[];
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
const HAS_MORE_FLAGS = 0x4000;
const NOT_ASCII = /[\x80-\xff]/;

/** `anyOid` tells the repository's hash. Undefined for a split index or a newer version, which only git can read. */
export function readIndexFile(file: string, anyOid: string): IndexFile | undefined {
  const bytes = readFileSync(file);
  const hashLength = anyOid.length / 2;
  const version = bytes.length < 12 ? 0 : bytes.readUInt32BE(4);
  if (version < 2 || version > 4) return undefined;
  const offsets: number[] = [];
  const names: string[] | undefined = version === 4 ? [] : undefined;
  let offset = 12;
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    if (offset + FIELD.oid + hashLength + 2 > bytes.length) return undefined;
    let start = findName(bytes, offset, hashLength);
    let dropped = -1;
    // Such a name starts with how many bytes to take off the end of the one before it.
    for (let more = names ? 128 : 0; more; more = (bytes[start++] ?? 0) & 128)
      dropped = (dropped + 1) * 128 + ((bytes[start] ?? 0) & 127);
    let end = start;
    while (bytes[end]) end++;
    if (end >= bytes.length) return undefined;
    const previous = names?.at(-1) ?? '';
    names?.push(previous.slice(0, previous.length - dropped) + bytes.toString('latin1', start, end));
    offsets.push(offset);
    offset = names ? end + 1 : offset + ((end - offset + 8) & ~7);
  }
  for (; offset + 8 <= bytes.length - hashLength; offset += 8 + bytes.readUInt32BE(offset + 4)) {
    if (bytes.toString('latin1', offset, offset + 4) === 'link') return undefined;
  }
  let entries: IndexEntry[] | undefined;
  return {
    bytes,
    hashLength,
    offsets,
    names,
    get entries() {
      entries ??= offsets.map((_offset, place) => entryAt(this, place));
      return entries;
    },
  };
}

export function entryAt(index: IndexFile, place: number): IndexEntry {
  const [name, offset] = [nameAt(index, place), index.offsets[place] ?? 0];
  const path = NOT_ASCII.test(name) ? decodeBytes(Buffer.from(name, 'latin1')) : name;
  return { path, kind: kindAt(index, offset), offset };
}

/** One character for each byte, so that such names compare as git sorts them. */
export function nameAt({ bytes, offsets, names, hashLength }: IndexFile, place: number): string {
  if (names) return names[place] ?? '';
  const start = findName(bytes, offsets[place] ?? 0, hashLength);
  return bytes.toString('latin1', start, bytes.indexOf(0, start));
}

export function kindAt({ bytes }: IndexFile, offset: number): IndexEntry['kind'] {
  const mode = bytes.readUInt32BE(offset + FIELD.mode);
  return mode === 0o100644 ? 'file' : mode === 0o100755 ? 'executable' : mode === 0o120000 ? 'link' : 'other';
}

function findName(bytes: Buffer, offset: number, hashLength: number): number {
  const flags = offset + FIELD.oid + hashLength;
  return flags + (bytes.readUInt16BE(flags) & HAS_MORE_FLAGS ? 4 : 2);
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

/** As `readTime`, in milliseconds. Much quicker over a whole index. */
export function readTimeMs(
  { bytes }: IndexFile,
  { offset }: Pick<IndexEntry, 'offset'>,
  time: 'ctime' | 'mtime',
): number {
  const at = offset + FIELD[time];
  return bytes.readUInt32BE(at) * 1000 + bytes.readUInt32BE(at + 4) / 1e6;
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
