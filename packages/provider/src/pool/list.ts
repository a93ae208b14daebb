import type { Clone } from '../clone/clone.ts';
import { listKnownClones } from '../clone/known-clones.ts';
import { openSource } from '../clone/source.ts';
import type { Context } from '../context.ts';
import { measureDiskUsage } from '../prune/disk-usage.ts';
import type { ListOptions } from '../types/listing.ts';
import type { SpareInfo } from '../types/pool.ts';
import { poolOf } from './recycle.ts';
import { listSpares, readSpare } from './shelf.ts';

export async function listPools(context: Context, { all, repo }: Omit<ListOptions, 'details'>): Promise<SpareInfo[]> {
  return (all ? listKnownClones(context) : [(await openSource(context, repo)).clone]).flatMap(describeSpares);
}

export function describeSpares(clone: Clone): SpareInfo[] {
  return listSpares(poolOf(clone)).map((slot) => {
    const seal = slot.state === 'ready' ? readSpare(slot)?.seal : undefined;
    const caches = (seal?.kept ?? []).reduce((sum, path) => sum + measureDiskUsage(`${slot.path}/tree/${path}`), 0);
    const bytes = seal ? seal.bytes + caches : measureDiskUsage(slot.path);
    return {
      path: slot.path,
      repo: clone.root,
      ready: seal !== undefined,
      bytes,
      since: new Date(slot.since).toISOString(),
    };
  });
}
