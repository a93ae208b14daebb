import { join } from 'node:path';
import { DAY_MS, isPresent, listOwnFolders, measureDiskUsage } from '@coppice/core';
import { type Clone, findTrustedRoot, loadConfig } from '@coppice/store';
import { sizeOfPool } from '../pool/demand.ts';
import {
  dropSpare,
  isWorkerGone,
  listSpareFolders,
  poolOf,
  poolsFolder,
  readSpare,
  type SpareFolder,
} from '../pool/spare-folders.ts';
import { type PruneJob, removeAndList } from './job.ts';

const UNUSED_DAYS = 7;
const NEVER_SCRUBBED_MS = 60_000;

export async function pruneSpares(job: PruneJob, clone: Clone): Promise<void> {
  const spares = listSpareFolders(poolOf(clone));
  if (spares.length === 0) return;
  const { pool } = await loadConfig(job.context, await findTrustedRoot(clone));
  const size = sizeOfPool(clone, pool);
  let room = size;
  for (const spare of spares) {
    const reason =
      whyDrop(job, spare) ?? (spare.state === 'ready' && room-- <= 0 ? `beyond the pool's size of ${size}` : undefined);
    if (reason) await pruneSpare(job, spare, reason);
  }
}

/** No command in a clone can reach these any more. */
export async function pruneOrphanedSpares(job: PruneJob): Promise<void> {
  const pools = poolsFolder(job.context.home);
  for (const spare of listOwnFolders(pools).flatMap((name) => listSpareFolders(join(pools, name)))) {
    const commonDir = readSpare(spare)?.commonDir;
    if (commonDir && !isPresent(commonDir)) await pruneSpare(job, spare, 'its clone is gone');
  }
}

function whyDrop({ olderThanMs }: PruneJob, spare: SpareFolder): string | undefined {
  const age = Date.now() - spare.since;
  if (isWorkerGone(spare) || (spare.state === 'used' && age > NEVER_SCRUBBED_MS)) return 'it was never finished';
  if (spare.pid !== undefined) return undefined;
  if (olderThanMs !== null && age >= olderThanMs) return 'older than the limit';
  return age > UNUSED_DAYS * DAY_MS ? `not used for ${UNUSED_DAYS} days` : undefined;
}

function pruneSpare(job: PruneJob, spare: SpareFolder, reason: string): Promise<void> {
  const entry = { kind: 'spare', path: spare.path, branch: null, reason, bytes: measureDiskUsage(spare.path) };
  return removeAndList(job, entry, () => dropSpare(spare));
}
