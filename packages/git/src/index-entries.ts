// Questions about an index that are answered from its bytes. Git would take ten times as long to print a large one.
import { readFileSync } from 'node:fs';
import { encodeBytes } from '@coppice/core';
import { type IndexEdit, stagePaths, withIndexBytes } from './index-file.ts';
import {
  FIELD,
  HAS_MORE_FLAGS,
  type IndexEntry,
  type IndexFile,
  kindAt,
  LONGEST_NAME,
  parseIndex,
  writeIndexFile,
} from './index-format.ts';
import type { Git } from './run.ts';
import { NO_MODE, removalOf } from './trees.ts';

const ASSUME_UNCHANGED_OR_STAGE = 0xb000;
/** In the second word of flags. */
const SKIP_WORKTREE = 0x4000;

/** Whether it has no submodule, no conflict and no flag that hides an edit. False for one that only git can read. */
export function isPlainIndex(bytes: Buffer, anyOid: string): boolean {
  const isOdd = (offset: number): boolean => {
    const at = offset + FIELD.oid + anyOid.length / 2;
    const flags = bytes.readUInt16BE(at);
    const isSkipped = flags & HAS_MORE_FLAGS && bytes.readUInt16BE(at + 2) & SKIP_WORKTREE;
    return Boolean(flags & ASSUME_UNCHANGED_OR_STAGE || isSkipped) || kindAt(bytes, offset) === 'other';
  };
  return parseIndex(bytes, anyOid, isOdd)?.entries.length === 0;
}

export function isPlainIndexFile(file: string, anyOid: string): boolean {
  return withIndexBytes(file, (bytes) => isPlainIndex(bytes, anyOid));
}

/** The paths whose files had changed after a time, in milliseconds, when git last looked. */
export function listEntriesSince(bytes: Buffer, anyOid: string, since: number): string[] | undefined {
  const isLater = (offset: number): boolean =>
    bytes.readUInt32BE(offset + FIELD.ctime) * 1000 + bytes.readUInt32BE(offset + FIELD.ctime + 4) / 1e6 > since;
  return parseIndex(bytes, anyOid, isLater)?.entries.map(({ path }) => path);
}

/** The edits that give one plain index the entries of another, apart from stat data. Undefined if no edits can. */
export function diffIndexes(fromFile: string, toFile: string, anyOid: string): IndexEdit[] | undefined {
  return withIndexBytes(fromFile, (from) => withIndexBytes(toFile, (to) => diffBytes(from, to, anyOid)));
}

function diffBytes(from: Buffer, to: Buffer, anyOid: string): IndexEdit[] | undefined {
  const [before, after] = readUnlike(from, to, anyOid);
  if (!before || !after) return undefined;
  const old = new Map(before.entries.map((entry) => [entry.path, entry]));
  const edits: IndexEdit[] = [];
  for (const entry of after.entries) {
    const earlier = old.get(entry.path);
    old.delete(entry.path);
    const flags = FIELD.oid + after.hashLength;
    if (earlier && hasSameContent(from, earlier.offset, to, entry.offset, flags + 2)) continue;
    // No edit can say `git add -N`.
    if (to.readUInt16BE(entry.offset + flags) & HAS_MORE_FLAGS) return undefined;
    edits.push(toEdit(after, entry));
  }
  return [...[...old.values()].map((entry) => removalOf(toEdit(before, entry))), ...edits];
}

/**
 * Writes the blobs of `paths` as `git add` would, through a new index at `git.indexFile` that has only these paths.
 * `staged` is what the real index has for them, on which a file's mode and line endings can depend.
 * Returns the entries, which lack a file that has gone, and the paths that git refuses.
 */
export async function storeFiles(
  git: Git & { indexFile: string },
  paths: readonly string[],
  staged: readonly IndexEdit[],
  anyOid: string,
): Promise<{ entries: IndexEdit[]; refused: string[] }> {
  writeIndexFile(git.indexFile, buildIndex(staged, anyOid.length / 2));
  const refused = await stagePaths(git, paths);
  const index = parseIndex(readFileSync(git.indexFile), anyOid, () => true);
  if (!index) throw new Error(`Git wrote ${git.indexFile} in an unknown format.`);
  return { entries: index.entries.map((entry) => toEdit(index, entry)), refused };
}

/** Where each entry starts and ends. Empty for version 4, in which a name depends on the one before it. */
function listBounds(bytes: Buffer, anyOid: string): { starts: number[]; ends: number[] } {
  const [starts, ends]: [number[], number[]] = [[], []];
  const note = (start: number, end: number): boolean => {
    starts.push(start);
    ends.push(end);
    return false;
  };
  if (bytes.length > 12 && bytes.readUInt32BE(4) < 4) parseIndex(bytes, anyOid, note);
  return { starts, ends };
}

/**
 * Leaves out most of the entries that both have, whose names would be the main cost. Both are sorted, so they are
 * walked in step, and an entry that only one has does not put the rest out of step.
 */
function readUnlike(from: Buffer, to: Buffer, anyOid: string): (IndexFile | undefined)[] {
  const [one, other] = [listBounds(from, anyOid), listBounds(to, anyOid)];
  const [inFrom, inTo] = [new Set<number>(), new Set<number>()];
  const name = FIELD.oid + anyOid.length / 2 + 2;
  let [at, otherAt] = [0, 0];
  while (at < one.starts.length && otherAt < other.starts.length) {
    const [start, end] = [one.starts[at] ?? 0, one.ends[at] ?? 0];
    const otherStart = other.starts[otherAt] ?? 0;
    // With the byte that ends the name, since the flags do not hold the length of a long one.
    const isAlike = hasSameContent(from, start, to, otherStart, end + 1 - start);
    const order = isAlike ? 0 : from.compare(to, otherStart + name, other.ends[otherAt], start + name, end);
    if (order <= 0) at++;
    if (order >= 0) otherAt++;
    if (!isAlike && order <= 0) inFrom.add(start);
    if (!isAlike && order >= 0) inTo.add(otherStart);
  }
  const read = (bytes: Buffer, starts: number[], walked: number, unlike: Set<number>): IndexFile | undefined => {
    const last = starts[walked - 1] ?? 0;
    return parseIndex(bytes, anyOid, (start) => start > last || unlike.has(start));
  };
  return [read(from, one.starts, at, inFrom), read(to, other.starts, otherAt, inTo)];
}

/** Compares the modes of two entries, and their first `length` bytes from the object id on. */
function hasSameContent(one: Buffer, at: number, other: Buffer, otherAt: number, length: number): boolean {
  for (let byte = FIELD.oid; byte < length; byte++) if (one[at + byte] !== other[otherAt + byte]) return false;
  return one.readUInt32BE(at + FIELD.mode) === other.readUInt32BE(otherAt + FIELD.mode);
}

function toEdit({ bytes, hashLength }: IndexFile, { path, offset }: IndexEntry): IndexEdit {
  const oid = bytes.toString('hex', offset + FIELD.oid, offset + FIELD.oid + hashLength);
  return { path, mode: bytes.readUInt32BE(offset + FIELD.mode).toString(8), oid };
}

/** Its entries have no stat data, so git reads each file. */
function buildIndex(edits: readonly IndexEdit[], hashLength: number): IndexFile {
  const named = edits.filter(({ mode }) => mode !== NO_MODE).map((edit) => ({ ...edit, name: encodeBytes(edit.path) }));
  const entries = named
    .sort((one, other) => one.name.compare(other.name))
    .map(({ mode, oid, name }) => {
      const flags = FIELD.oid + hashLength;
      const entry = Buffer.alloc((flags + 2 + name.length + 8) & ~7);
      entry.writeUInt32BE(Number.parseInt(mode, 8), FIELD.mode);
      entry.write(oid, FIELD.oid, 'hex');
      entry.writeUInt16BE(Math.min(name.length, LONGEST_NAME), flags);
      name.copy(entry, flags + 2);
      return entry;
    });
  const header = Buffer.from('DIRC\0\0\0\x02\0\0\0\0');
  header.writeUInt32BE(entries.length, 8);
  return { bytes: Buffer.concat([header, ...entries, Buffer.alloc(hashLength)]), hashLength, entries: [] };
}
