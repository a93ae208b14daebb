import { setTimeout as sleep } from 'node:timers/promises';
import type { Git } from '@coppice/git';
import { scrubSpare } from './scrub.ts';
import { dropSpare, isAbandoned, listSpareFolders, listSpares, readSpare } from './spare-folders.ts';

/** A create that follows a finalize at once has claimed its spare by then. */
const CLAIM_WITHIN_MS = 80;
const LONGEST_YIELD_MS = 500;

/** Scrubs the used folders of a pool, and drops what is abandoned or beyond its size. Safe in many processes at once. */
export async function maintainPool(pool: string, tools: Pick<Git, 'env' | 'logger'>): Promise<void> {
  for (const spareFolder of listSpareFolders(pool).toReversed()) {
    if (isAbandoned(spareFolder)) dropSpare(spareFolder);
    else if (spareFolder.state === 'used') await scrubSpare(spareFolder, tools);
  }
  const ready = listSpares(pool).filter(({ state }) => state === 'ready');
  const [newest] = ready;
  if (newest && ready.length > 1)
    for (const spareFolder of ready.slice(readSpare(newest)?.poolSize ?? ready.length)) dropSpare(spareFolder);
}

/** An engine's next create tends to follow at once. If it has another spare to take, it gets the cores first. */
export async function yieldToCreate(pool: string): Promise<void> {
  for (const start = performance.now(); performance.now() - start < LONGEST_YIELD_MS; await sleep(10)) {
    const states = listSpareFolders(pool).map(({ state }) => state);
    const isExpected = states.includes('ready') && performance.now() - start < CLAIM_WITHIN_MS;
    if (states.filter((state) => state === 'used').length !== 1 || !(isExpected || states.includes('claimed'))) return;
  }
}
