// Finds a few entries of a large index without decoding the others.
import { encodeBytes } from '@coppice/core';
import { entryAt, FIELD, type IndexEntry, type IndexFile, kindAt, nameAt, readTimeMs } from './index-format.ts';

/** The other flags mark a conflict, or an entry whose file git does not look at. */
const NAME_LENGTH = 0x0fff;

export function listEntriesOfKind(index: IndexFile, kinds: readonly IndexEntry['kind'][]): IndexEntry[] {
  const found: IndexEntry[] = [];
  index.offsets.forEach((offset, place) => {
    if (kinds.includes(kindAt(index, offset))) found.push(entryAt(index, place));
  });
  return found;
}

export function findEntry(index: IndexFile, path: string): IndexEntry | undefined {
  const name = Buffer.from(encodeBytes(path)).toString('latin1');
  let [low, high] = [0, index.offsets.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (nameAt(index, middle) < name) low = middle + 1;
    else high = middle;
  }
  return low < index.offsets.length && nameAt(index, low) === name ? entryAt(index, low) : undefined;
}

/** The entries of `index`, less those that `other` has with the same content, no flag, and a ctime before `sinceMs`. */
export function listUnshared(index: IndexFile, other: IndexFile, sinceMs: number): IndexEntry[] {
  const unshared: IndexEntry[] = [];
  const flags = FIELD.oid + index.hashLength;
  const hasSameBytes = (ours: number, theirs: number, from: number, to: number): boolean => {
    for (let at = from; at < to; at++) if (index.bytes[ours + at] !== other.bytes[theirs + at]) return false;
    return true;
  };
  let next = 0;
  /** Moves `next` to the entry of `other` that has this one's name, and returns its offset. */
  const findSameName = (place: number, ours: number): number | undefined => {
    const theirs = other.offsets[next];
    const length = index.bytes.readUInt16BE(ours + flags);
    const isComparable = theirs !== undefined && !index.names && !other.names && length < NAME_LENGTH;
    if (isComparable && hasSameBytes(ours, theirs, flags, flags + 2 + length)) return other.offsets[next++];
    const name = nameAt(index, place);
    while (next < other.offsets.length && nameAt(other, next) < name) next++;
    return next < other.offsets.length && nameAt(other, next) === name ? other.offsets[next++] : undefined;
  };
  index.offsets.forEach((ours, place) => {
    const offset = findSameName(place, ours);
    const isShared =
      offset !== undefined &&
      other.bytes.readUInt16BE(offset + flags) <= NAME_LENGTH &&
      kindAt(index, ours) === kindAt(other, offset) &&
      hasSameBytes(ours, offset, FIELD.oid, flags) &&
      readTimeMs(other, { offset }, 'ctime') < sinceMs;
    if (!isShared) unshared.push(entryAt(index, place));
  });
  return unshared;
}
