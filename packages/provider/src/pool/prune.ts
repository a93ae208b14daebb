import { join } from 'node:path';
import { DAY_MS, isPresent } from '@coppice/core';
import { listOwnFolders } from '@coppice/core/own-entries';
import type { Clone } from '../clone/clone.ts';
import { loadConfig } from '../config/load.ts';
import { measureDiskUsage } from '../prune/disk-usage.ts';
import { type PruneJob, reclaim } from '../prune/job.ts';
import { findTrustedRoot } from '../remote/trust.ts';
import { poolOf } from './recycle.ts';
import { dropSlot, isAbandoned, listSlots, poolsFolder, readSpare, type Slot } from './shelf.ts';

const UNUSED_DAYS = 7;
const NEVER_SCRUBBED_MS = 60_000;

export async function pruneSpares(job: PruneJob, clone: Clone): Promise<void> {
  const slots = listSlots(poolOf(clone));
  if (slots.length === 0) return;
  const { size } = (await loadConfig(job.context, await findTrustedRoot(clone))).pool;
  let room = size;
  for (const slot of slots) {
    const reason =
      whyDrop(job, slot) ?? (slot.state === 'ready' && room-- <= 0 ? `beyond the pool's size of ${size}` : undefined);
    if (reason) await pruneSlot(job, slot, reason);
  }
}

/** No command in a clone can reach these any more. */
export async function pruneOrphanedSpares(job: PruneJob): Promise<void> {
  const pools = poolsFolder(job.context.home);
  for (const slot of listOwnFolders(pools).flatMap((name) => listSlots(join(pools, name)))) {
    const commonDir = readSpare(slot)?.commonDir;
    if (commonDir && !isPresent(commonDir)) await pruneSlot(job, slot, 'its clone is gone');
  }
}

function whyDrop({ olderThanMs }: PruneJob, slot: Slot): string | undefined {
  const age = Date.now() - slot.since;
  if (isAbandoned(slot) || (slot.state === 'used' && age > NEVER_SCRUBBED_MS)) return 'it was never finished';
  if (slot.pid !== undefined) return undefined;
  if (olderThanMs !== null && age >= olderThanMs) return 'older than the limit';
  return age > UNUSED_DAYS * DAY_MS ? `not used for ${UNUSED_DAYS} days` : undefined;
}

function pruneSlot(job: PruneJob, slot: Slot, reason: string): Promise<void> {
  const entry = { kind: 'spare', path: slot.path, branch: null, reason, bytes: measureDiskUsage(slot.path) };
  return reclaim(job, entry, () => dropSlot(slot));
}
