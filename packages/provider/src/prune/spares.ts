import { join } from 'node:path';
import { DAY_MS, isPresent, listOwnFolders, measureDiskUsage } from '@coppice/core';
import { type Clone, findTrustedRoot, loadConfig } from '@coppice/store';
import { poolOf } from '../pool/recycle.ts';
import {
  dropSpare,
  isAbandoned,
  listSpareFolders,
  poolsFolder,
  readSpare,
  type SpareFolder,
} from '../pool/spare-folders.ts';
import { type PruneJob, reclaim } from './job.ts';

const UNUSED_DAYS = 7;
const NEVER_SCRUBBED_MS = 60_000;

export async function pruneSpares(job: PruneJob, clone: Clone): Promise<void> {
  const spareFolders = listSpareFolders(poolOf(clone));
  if (spareFolders.length === 0) return;
  const { size } = (await loadConfig(job.context, await findTrustedRoot(clone))).pool;
  let room = size;
  for (const spareFolder of spareFolders) {
    const reason =
      whyDrop(job, spareFolder) ??
      (spareFolder.state === 'ready' && room-- <= 0 ? `beyond the pool's size of ${size}` : undefined);
    if (reason) await pruneSpare(job, spareFolder, reason);
  }
}

/** No command in a clone can reach these any more. */
export async function pruneOrphanedSpares(job: PruneJob): Promise<void> {
  const pools = poolsFolder(job.context.home);
  for (const spareFolder of listOwnFolders(pools).flatMap((name) => listSpareFolders(join(pools, name)))) {
    const commonDir = readSpare(spareFolder)?.commonDir;
    if (commonDir && !isPresent(commonDir)) await pruneSpare(job, spareFolder, 'its clone is gone');
  }
}

function whyDrop({ olderThanMs }: PruneJob, spareFolder: SpareFolder): string | undefined {
  const age = Date.now() - spareFolder.since;
  if (isAbandoned(spareFolder) || (spareFolder.state === 'used' && age > NEVER_SCRUBBED_MS))
    return 'it was never finished';
  if (spareFolder.pid !== undefined) return undefined;
  if (olderThanMs !== null && age >= olderThanMs) return 'older than the limit';
  return age > UNUSED_DAYS * DAY_MS ? `not used for ${UNUSED_DAYS} days` : undefined;
}

function pruneSpare(job: PruneJob, spareFolder: SpareFolder, reason: string): Promise<void> {
  const entry = {
    kind: 'spare',
    path: spareFolder.path,
    branch: null,
    reason,
    bytes: measureDiskUsage(spareFolder.path),
  };
  return reclaim(job, entry, () => dropSpare(spareFolder));
}
