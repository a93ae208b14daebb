// With `pool.max`, a pool grows to as many runs as were live at once lately. Each such number is an empty file, whose
// mtime says when it was last reached.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS, listFolder, removeFile, statIfPresent } from '@coppice/core';
import type { Clone, Config } from '@coppice/store';
import { poolOf } from './spare-folders.ts';

/** To be called by each create. Also forgets what is beyond today's `max`. */
export function noteDemand(clone: Clone, { size, max }: Config['pool'], countLiveRuns: () => number): void {
  const folder = demandFolder(poolOf(clone));
  for (const name of listFolder(folder)) if (Number(name) > max) removeFile(join(folder, name));
  const live = size > 0 && max > size ? Math.min(countLiveRuns(), max) : 0;
  if (live <= size) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, String(live)), '');
}

/** How many spares a pool of this `size` may have now. */
export function grownSize(pool: string, size: number): number {
  const folder = demandFolder(pool);
  const isRecent = (name: string): boolean => Date.now() - (statIfPresent(join(folder, name))?.mtimeMs ?? 0) < DAY_MS;
  const reached = listFolder(folder).filter((name) => /^\d+$/.test(name) && isRecent(name));
  return size === 0 ? 0 : Math.max(size, ...reached.map(Number));
}

/** The same, for a caller that has today's settings. */
export function sizeOfPool(clone: Clone, { size, max }: Config['pool']): number {
  return Math.min(grownSize(poolOf(clone), size), Math.max(size, max));
}

function demandFolder(pool: string): string {
  return join(pool, '.demand');
}
