import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { makeBaseline } from '@coppice/capture';
import { count as countOf, deleteTree, invalidArgument, randomId, throwIfAborted } from '@coppice/core';
import { checkOutTree, countIndexEntries } from '@coppice/git';
import {
  type Clone,
  type Context,
  type CreateRequest,
  rememberClone,
  reportStep,
  type SpareRecord,
  type Warmed,
  type WarmOptions,
} from '@coppice/store';
import { type Conditions, readConditions } from '../pool/conditions.ts';
import { readFileClock } from '../pool/file-times.ts';
import { maintainPool } from '../pool/pool.ts';
import { emptyRemovedFolder } from '../pool/removed-folder.ts';
import { scrubSpare } from '../pool/scrub.ts';
import {
  describeSpares,
  dropSpare,
  gitInSpare,
  listSpares,
  makeSpareFolder,
  poolOf,
  readSpare,
  writeSpare,
} from '../pool/spare-folders.ts';
import { ifCode } from '../run/fallbacks.ts';
import { choosePath } from './folder.ts';
import { prepareRequest } from './request.ts';

/** Fills the clone's pool with checkouts of what the next create would start from. */
export async function warmPool(context: Context, options: WarmOptions): Promise<Warmed> {
  const { count, repo, signal } = options;
  if (count !== undefined && !(Number.isInteger(count) && count >= 0)) {
    throw invalidArgument(`The count must be a whole number, not ${count}.`, 'Give how many spares there should be.');
  }
  const request = await prepareRequest(context, { repo, signal });
  const { clone } = request.source;
  const { size } = request.config.pool;
  const conditions = readConditions(request, choosePath(request.source, request.config, request.branch));
  const wanted = conditions ? Math.min(count ?? size, size) : 0;
  const pool = poolOf(clone);

  await maintainPool(pool, clone.git);
  for (const spareFolder of listSpares(pool)) {
    if (spareFolder.state === 'ready' && readSpare(spareFolder)?.conditions !== conditions?.conditions)
      dropSpare(spareFolder);
  }
  const lacking = Math.max(wanted - listSpares(pool).length, 0);
  if (conditions && lacking > 0) {
    rememberClone(clone);
    const record = await planSpare(request, conditions);
    for (let made = 1; made <= lacking; made++) {
      reportStep(options, 'warm', `Checking out spare ${made} of ${lacking}`);
      await makeSpare(clone, record, signal);
    }
  }
  emptyRemovedFolder(context.home, context.logger);
  return { spares: describeSpares(clone), warnings: explainShortfall(count ?? size, size, conditions) };
}

async function planSpare(request: CreateRequest, conditions: Conditions): Promise<SpareRecord> {
  const { source, head, config } = request;
  const scratch = join(source.clone.store, 'scratch', randomId());
  mkdirSync(scratch, { recursive: true });
  try {
    // If this fails, a spare at HEAD is nearly as good.
    const capturing = source.top ? makeBaseline(request, () => scratch, { start: head }) : undefined;
    const replay = await capturing?.catch(ifCode('REPLAY_FAILED', undefined));
    const checkout = replay?.baseline ? { commit: replay.baseline, tree: replay.tree } : { commit: head, tree: head };
    const unfilled = { keep: [], inherited: null, checkedOutAt: 0, files: 0 };
    return { ...conditions, ...checkout, ...unfilled, commonDir: source.commonDir, poolSize: config.pool.size };
  } finally {
    deleteTree(scratch);
  }
}

async function makeSpare(clone: Clone, record: SpareRecord, signal: AbortSignal | undefined): Promise<void> {
  const spareFolder = makeSpareFolder(poolOf(clone));
  try {
    const git = { ...gitInSpare(spareFolder, record, clone.git), signal };
    mkdirSync(git.cwd);
    await checkOutTree(git, record.commit);
    const files = countIndexEntries(join(spareFolder.path, 'index'));
    const spare = { ...record, checkedOutAt: readFileClock(spareFolder.path), files };
    writeSpare(spareFolder, spare);
    throwIfAborted(signal);
  } catch (error) {
    deleteTree(spareFolder.path);
    throw error;
  }
  await scrubSpare(spareFolder, clone.git);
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
