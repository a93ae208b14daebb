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

const KINDS: Record<number, IndexEntry['kind']> = { 33188: 'file', 33261: 'executable', 40960: 'link' };
const FIELD = { ctime: 0, mtime: 8, ino: 20, mode: 24, size: 36, oid: 40 };
const HAS_MORE_FLAGS = 0x4000;
const NAME_LENGTH = 0x0fff;
const NOT_ASCII = /[\x80-\xff]/;

/**
 * `anyOid` tells the repository's hash, and `kinds` narrows the entries. Undefined for a split index or a newer version,
 * which only git can read.
 */
export function readIndexFile(
  file: string,
  anyOid: string,
  kinds?: readonly IndexEntry['kind'][],
): IndexFile | undefined {
  const bytes = readFileSync(file);
  const hashLength = anyOid.length / 2;
  const version = bytes.length < 12 ? 0 : bytes.readUInt32BE(4);
  if (version < 2 || version > 4) return undefined;
  // Cutting names out of one string is several times quicker than decoding each.
  const text = bytes.toString('latin1');
  const entries: IndexEntry[] = [];
  let [offset, name] = [12, ''];
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const flags = offset + FIELD.oid + hashLength;
    if (flags + 2 > bytes.length) return undefined;
    let start = flags + (bytes.readUInt16BE(flags) & HAS_MORE_FLAGS ? 4 : 2);
    let shared = 0;
    if (version === 4) {
      // A name starts with how many bytes to take off the end of the one before it.
      let dropped = -1;
      do dropped = (dropped + 1) * 128 + (text.charCodeAt(start) & 127);
      while (text.charCodeAt(start++) & 128);
      shared = name.length - dropped;
    }
    const end = text.indexOf('\0', start);
    if (end < 0) return undefined;
    name = name.slice(0, shared) + text.slice(start, end);
    const kind = KINDS[bytes.readUInt32BE(offset + FIELD.mode)] ?? 'other';
    if (!kinds || kinds.includes(kind))
      entries.push({ path: NOT_ASCII.test(name) ? decodeBytes(Buffer.from(name, 'latin1')) : name, kind, offset });
    offset = version === 4 ? end + 1 : offset + ((end - offset + 8) & ~7);
  }
  for (; offset + 8 <= bytes.length - hashLength; offset += 8 + bytes.readUInt32BE(offset + 4)) {
    if (text.startsWith('link', offset)) return undefined;
  }
  return { bytes, hashLength, entries };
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
export function readTimeMs({ bytes }: IndexFile, { offset }: IndexEntry, time: 'ctime' | 'mtime'): number {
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

/** The entries of `index` that `other` does not have with the same content, in an entry that `isTrusted` accepts. */
export function listUnshared(
  index: IndexFile,
  other: IndexFile,
  isTrusted: (theirs: IndexEntry) => boolean,
): IndexEntry[] {
  let next = 0;
  const flags = FIELD.oid + index.hashLength;
  return index.entries.filter(({ path, kind, offset }) => {
    // Both are sorted by bytes. Where strings sort differently, an entry is listed needlessly.
    while ((other.entries[next]?.path ?? path) < path) next++;
    const theirs = other.entries[next];
    if (theirs?.path !== path || theirs.kind !== kind) return true;
    // The flags mark a conflict, or an entry whose file git does not look at.
    if (other.bytes.readUInt16BE(theirs.offset + flags) & ~NAME_LENGTH) return true;
    for (let at = FIELD.oid; at < flags; at += 4)
      if (index.bytes.readInt32BE(offset + at) !== other.bytes.readInt32BE(theirs.offset + at)) return true;
    return !isTrusted(theirs);
  });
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
