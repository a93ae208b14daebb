import type { Git } from '@coppice/git';
import { scrubSpare } from './scrub.ts';
import { dropSlot, isAbandoned, listSlots, listSpares, readSpare } from './shelf.ts';

/** Scrubs the used folders of a pool, and drops what is abandoned or beyond its size. Safe in many processes at once. */
export async function tendPool(pool: string, tools: Pick<Git, 'env' | 'logger'>): Promise<void> {
  for (const slot of listSlots(pool).toReversed()) {
    if (isAbandoned(slot)) dropSlot(slot);
    else if (slot.state === 'used') await scrubSpare(slot, tools);
  }
  const ready = listSpares(pool).filter(({ state }) => state === 'ready');
  const [newest] = ready;
  if (newest && ready.length > 1)
    for (const slot of ready.slice(readSpare(newest)?.poolSize ?? ready.length)) dropSlot(slot);
}
