import { measureDiskUsage } from '@coppice/core';
import type { Clone, SpareInfo } from '@coppice/store';
import { poolOf } from './recycle.ts';
import { listSpares, readSpare } from './spare-folders.ts';

export function describeSpares(clone: Clone): SpareInfo[] {
  return listSpares(poolOf(clone)).map((spareFolder) => {
    const { path, state, since } = spareFolder;
    const seal = state === 'ready' ? readSpare(spareFolder)?.seal : undefined;
    const unmeasured = seal ? seal.kept.map((cache) => `${path}/tree/${cache}`) : [path];
    const bytes = unmeasured.reduce((sum, folder) => sum + measureDiskUsage(folder), seal?.bytes ?? 0);
    return { path, repo: clone.root, ready: seal !== undefined, bytes, since: new Date(since).toISOString() };
  });
}
