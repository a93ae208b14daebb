import { join } from 'node:path';
import { DAY_MS, formatBytes, isPresent, listOwnFolders, measureDiskUsage } from '@coppice/core';
import { type Clone, findTrustedRoot, loadConfig } from '@coppice/store';
import {
  type CacheFolder,
  cacheOf,
  cachesFolder,
  dropFromCache,
  findExcess,
  listCache,
} from '../pool/installs/cache.ts';
import { type PruneJob, removeAndList } from './job.ts';

const UNUSED_DAYS = 7;

export async function pruneInstalls(job: PruneJob, clone: Clone): Promise<void> {
  const folders = listCache(cacheOf(clone));
  if (folders.length === 0) return;
  const { cacheBytes } = (await loadConfig(job.context, await findTrustedRoot(clone))).install;
  const staying = folders.filter((folder) => !whyDrop(job, folder));
  const excess = new Set(findExcess(staying, cacheBytes));
  for (const folder of folders) {
    const reason = excess.has(folder) ? `beyond the cache's size of ${formatBytes(cacheBytes)}` : whyDrop(job, folder);
    if (reason) await pruneInstall(job, folder, reason);
  }
}

/** No command in a clone can reach these any more. */
export async function pruneOrphanedInstalls(job: PruneJob): Promise<void> {
  const caches = cachesFolder(job.context.home);
  for (const folder of listOwnFolders(caches).flatMap((name) => listCache(join(caches, name)))) {
    if (folder.record && !isPresent(folder.record.commonDir)) await pruneInstall(job, folder, 'its clone is gone');
  }
}

function whyDrop({ olderThanMs }: PruneJob, { kind, record, usedAt }: CacheFolder): string | undefined {
  if (kind === 'draft') return 'it was never finished';
  if (kind === 'entry' && !record) return 'its record cannot be read';
  const age = Math.max(Date.now() - usedAt, 0);
  if (olderThanMs !== null && age >= olderThanMs) return 'older than the limit';
  return age > UNUSED_DAYS * DAY_MS ? `not used for ${UNUSED_DAYS} days` : undefined;
}

function pruneInstall(job: PruneJob, { path, record }: CacheFolder, reason: string): Promise<void> {
  const entry = { kind: 'install', path, branch: null, reason, bytes: record?.bytes ?? measureDiskUsage(path) };
  return removeAndList(job, entry, () => dropFromCache(path));
}
