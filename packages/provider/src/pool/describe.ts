import { measureDiskUsage } from '@coppice/core';
import type { Clone, SpareInfo } from '@coppice/store';
import { poolOf } from './recycle.ts';
import { listSpares, readSpare } from './spare-folders.ts';

export function describeSpares(clone: Clone): SpareInfo[] {
  return listSpares(poolOf(clone)).map((spareFolder) => {
    const seal = spareFolder.state === 'ready' ? readSpare(spareFolder)?.seal : undefined;
    const caches = (seal?.kept ?? []).reduce(
      (sum, path) => sum + measureDiskUsage(`${spareFolder.path}/tree/${path}`),
      0,
    );
    const bytes = seal ? seal.bytes + caches : measureDiskUsage(spareFolder.path);
    return {
      path: spareFolder.path,
      repo: clone.root,
      ready: seal !== undefined,
      bytes,
      since: new Date(spareFolder.since).toISOString(),
    };
  });
}
