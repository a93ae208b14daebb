import { hasCode, mapLimited, messageOf } from '@coppice/core';
import { type CommitPair, lookUpTrees, summarizeEach, withoutLazyFetch } from '@coppice/git';
import type { Clone, Context, DeliveredBranch, DiffStat, ListOptions } from '@coppice/store';
import { type Delivery, listDeliveries, readDeliveries } from '../branches/read-deliveries.ts';
import { chooseClones } from './list.ts';

/** Oldest first. Takes no lock and moves no ref. A branch that the user has deleted is left out. */
export async function listDelivered(context: Context, options: ListOptions): Promise<DeliveredBranch[]> {
  const clones = await chooseClones(context, options);
  return (await mapLimited(clones, 1, options.details ? listWithDetails : listBriefly)).flat();
}

async function listBriefly(clone: Clone): Promise<DeliveredBranch[]> {
  const deliveries = await listDeliveries(clone);
  // The work may have been applied before it was committed.
  const commits = deliveries.flatMap(({ record: { applied }, tip }) => (applied ? [applied.commit, tip] : []));
  const trees = await lookUpTrees(withoutLazyFetch(clone.git), commits);
  return deliveries.map(({ record, tip }) => {
    const applied = record.applied !== null && trees.get(record.applied.commit) === trees.get(tip);
    return { ...describe(clone, { record, tip }), applied };
  });
}

async function listWithDetails(clone: Clone): Promise<DeliveredBranch[]> {
  const deliveries = await readDeliveries(clone);
  const changes = await measure(
    clone,
    deliveries.map(({ judgement, tip }) => [judgement?.baseCommit ?? tip, tip]),
  );
  return deliveries.map(({ judgement, ...delivery }, at) => {
    const facts = describe(clone, delivery);
    if (!judgement) return facts;
    const { baseCommit, isApplied, merged } = judgement;
    return { ...facts, baseCommit, change: changes[at] ?? null, merged: merged !== null, applied: isApplied };
  });
}

function describe({ root }: Clone, { record, tip }: Delivery): DeliveredBranch {
  const { branch, runId, command, exitCode, deliveredAt, baseCommit, baseline, applied } = record;
  const facts = { branch, repo: root, runId, command, exitCode, deliveredAt, commit: tip, baseCommit, baseline };
  return { ...facts, metadata: record.metadata ?? {}, change: null, merged: null, applied: applied?.commit === tip };
}

/** One broken entry does not hide the rest. */
async function measure(clone: Clone, pairs: readonly CommitPair[]): Promise<(DiffStat | null)[]> {
  try {
    return await summarizeEach(clone.git, pairs);
  } catch (error) {
    if (!hasCode(error, 'GIT_FAILED', 'OBJECTS_MISSING')) throw error;
    const half = pairs.length >> 1;
    if (half > 0)
      return [...(await measure(clone, pairs.slice(0, half))), ...(await measure(clone, pairs.slice(half)))];
    clone.context.logger.warn({ commit: pairs[0]?.[1], error: messageOf(error) }, 'could not measure a branch');
    return [null];
  }
}
