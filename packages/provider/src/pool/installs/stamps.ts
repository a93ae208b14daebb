// What tells whether a file of a copy is still as it was put there. Every write, chmod, link and rename changes its ctime.
// The inode tells two files of one tick apart, whose folders were swapped. The size shows what a power cut has lost.
import { readFileSync, type Stats, writeFileSync } from 'node:fs';
import { UNREADABLE } from '@coppice/capture';
import { ignoreCodes, statIfPresent } from '@coppice/core';
import { stampFiles } from '../bulk/bulk.ts';
import type { Item } from '../paths/listing.ts';

/** Three numbers for each item, in the order of the list. */
export type Stamps = Float64Array;

export function emptyStamps(items: readonly Item[]): Stamps {
  return new Float64Array(items.length * 3);
}

export function setStamp(stamps: Stamps, at: number, { ctimeMs, ino, size }: Stats): void {
  stamps.set([ctimeMs, ino, size], at * 3);
}

export function hasStamp(stamps: Stamps, at: number, stats: Stats | undefined): stats is Stats {
  return stats?.ctimeMs === stamps[at * 3] && stats?.ino === stamps[at * 3 + 1] && stats?.size === stamps[at * 3 + 2];
}

export function statItem(top: string, { path }: Item): Stats | undefined {
  return ignoreCodes(UNREADABLE, () => statIfPresent(`${top}/${path}`));
}

/** The first item that is not as it was stamped. Those that name their worktree are not in a copy yet. */
export async function findChangedItem(top: string, items: readonly Item[], stamps: Stamps): Promise<Item | undefined> {
  const paths = items.map(({ path }) => path);
  const now = await stampFiles(top, paths);
  const differs = (at: number): boolean => now[at] !== stamps[at];
  const hasChanged = (at: number): boolean => now[at] === 0 || differs(at) || differs(at + 1) || differs(at + 2);
  return items.find((item, at) => !item.named && hasChanged(at * 3));
}

/** Stamps the items of one kind as they are now. */
export function takeStamps(stamps: Stamps, top: string, items: readonly Item[], kind: Item['kind']): Stamps {
  items.forEach((item, at) => {
    const stats = item.kind === kind && statItem(top, item);
    if (stats) setStamp(stamps, at, stats);
  });
  return stamps;
}

export function writeStamps(file: string, stamps: Stamps): void {
  writeFileSync(file, stamps);
}

/** Undefined if the file is missing or cut short. */
export function readStamps(file: string, items: readonly Item[]): Stamps | undefined {
  const [bytes, stamps] = [ignoreCodes(UNREADABLE, () => readFileSync(file)), emptyStamps(items)];
  if (bytes?.length !== stamps.byteLength) return undefined;
  bytes.copy(new Uint8Array(stamps.buffer));
  return stamps;
}
