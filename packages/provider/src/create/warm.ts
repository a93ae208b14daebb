import { count as countOf, invalidArgument } from '@coppice/core';
import { type Context, rememberClone, reportStep, type Warmed, type WarmOptions } from '@coppice/store';
import { type Conditions, readConditions } from '../pool/conditions.ts';
import { noteDemand, sizeOfPool } from '../pool/demand.ts';
import { describeInstalls } from '../pool/installs/cache.ts';
import { maintainPool } from '../pool/pool.ts';
import { emptyRemovedFolder } from '../pool/removed-folder.ts';
import { describeSpares, dropSpare, listSpares, poolOf, readSpare } from '../pool/spare-folders.ts';
import { choosePath } from './folder.ts';
import { installInSpares, warmCache } from './install/warm.ts';
import { makeSpare, planSpare } from './new-spare.ts';
import { prepareRequest } from './request.ts';

/** Fills the clone's pool with checkouts of what the next create would start from, each with its install. */
export async function warmPool(context: Context, options: WarmOptions): Promise<Warmed> {
  const { count, repo, signal } = options;
  if (count !== undefined && !(Number.isInteger(count) && count >= 0)) {
    throw invalidArgument(`The count must be a whole number, not ${count}.`, 'Give how many spares there should be.');
  }
  const request = await prepareRequest(context, { repo, signal });
  const { clone } = request.source;
  const size = Math.max(request.config.pool.size, request.config.pool.size && request.config.pool.max);
  const conditions = readConditions(request, choosePath(request.source, request.config, request.branch));
  const wanted = conditions ? Math.min(count ?? sizeOfPool(clone, request.config.pool), size) : 0;
  const pool = poolOf(clone);
  const warnings = explainShortfall(count ?? size, size, conditions);

  rememberClone(clone);
  noteDemand(clone, request.config.pool, () => count ?? 0);
  const entry = request.config.install.run.length > 0 ? await warmCache(context, options, warnings) : undefined;
  await maintainPool(pool, clone.git);
  for (const spareFolder of listSpares(pool)) {
    if (spareFolder.state === 'ready' && readSpare(spareFolder)?.conditions !== conditions?.conditions)
      dropSpare(spareFolder);
  }
  const lacking = Math.max(wanted - listSpares(pool).length, 0);
  if (conditions && lacking > 0) {
    const record = await planSpare(request, conditions);
    for (let made = 1; made <= lacking; made++) {
      reportStep(options, 'warm', `Checking out spare ${made} of ${lacking}`);
      await makeSpare(clone, record, signal);
    }
  }
  if (entry) await installInSpares(pool, entry, options);
  emptyRemovedFolder(context.home, context.logger);
  return { spares: describeSpares(clone), installs: describeInstalls(clone), warnings };
}

function explainShortfall(count: number, size: number, conditions: Conditions | undefined): string[] {
  if (size === 0) return ['The pool is turned off. Set pool.size in .coppice.yaml to turn it on.'];
  if (!conditions)
    return [
      'This checkout gets no spares: it is sparse, its git config depends on the branch or the worktree, or its `path` gives files another group.',
    ];
  return count > size
    ? [`The pool holds at most ${countOf(size, 'spare')}. Raise pool.size in .coppice.yaml for more.`]
    : [];
}
