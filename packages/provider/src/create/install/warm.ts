import { type OnFailure, withRollback } from '@coppice/core';
import { type Context, holdBranch, releaseHold, type WarmOptions } from '@coppice/store';
import { withRedirectedVariables } from '../../equipment/redirect.ts';
import type { CacheEntry } from '../../pool/installs/cache.ts';
import { addCopy, hasCopy } from '../../pool/installs/spare.ts';
import { changeState, listSpares } from '../../pool/spare-folders.ts';
import { makeWorktree } from '../create.ts';
import { prepareRequest } from '../request.ts';
import { linkSiblings } from '../siblings.ts';
import { fillCache } from './install.ts';

/**
 * Makes sure that the cache has the install which the next create needs. The key and the install need a worktree like
 * that create's, so one is begun and then rolled back. It never becomes ready, so after a crash it is simply removed.
 */
export async function warmCache(
  context: Context,
  options: WarmOptions,
  warnings: string[],
): Promise<CacheEntry | undefined> {
  const { repo, signal, onProgress } = options;
  const withoutSpares = { ...context, overrides: { ...context.overrides, pool: { size: 0 } } };
  const request = await prepareRequest(withoutSpares, { repo, signal, onProgress, command: 'coppice warm' });
  const { source, branch, runId, command } = request;
  const undos: (() => unknown)[] = [];
  const steps = async (onFailure: OnFailure): Promise<CacheEntry | undefined> => {
    const hold = await holdBranch(source.clone, branch, { runId, command }, request.options);
    onFailure(() => releaseHold(hold));
    const prepared = await makeWorktree(request, hold, onFailure);
    warnings.push(...linkSiblings(source.clone, request.config, source.top, prepared.run.record.path));
    return withRedirectedVariables(prepared, async () => {
      const { run } = prepared;
      const before = run.warnings.length;
      const entry = await fillCache(prepared);
      // The others are about a run, and there is none.
      warnings.push(...run.warnings.filter((_warning, at) => at >= before && at !== run.preparationWarning));
      return entry;
    });
  };
  const entry = await withRollback(context.logger, steps, (undo) => undos.unshift(undo));
  for (const undo of undos) await undo();
  return entry;
}

/** Gives each ready spare a copy of the entry. */
export async function installInSpares(
  pool: string,
  entry: CacheEntry,
  { signal, onProgress }: WarmOptions,
): Promise<void> {
  for (const ready of listSpares(pool).filter((spare) => spare.state === 'ready' && !hasCopy(spare, entry))) {
    const spareFolder = changeState(ready, 'scrubbing');
    if (!spareFolder) continue;
    try {
      onProgress?.({ step: 'warm', message: 'Copying the install into a spare' });
      await addCopy(spareFolder, entry, undefined, signal);
    } finally {
      changeState(spareFolder, 'ready');
    }
  }
}
