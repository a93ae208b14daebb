import { findMergeTarget, findRunBase } from '@coppice/capture';
import { mapLimited, messageOf, withTemporaryFolder } from '@coppice/core';
import { branchRef, diffTrees, listRefs, resolveCommit, summarizeDiff, withoutLazyFetch } from '@coppice/git';
import {
  type Clone,
  type Context,
  type DeliveredBranch,
  type DeliveryRecord,
  deliveryRecords,
  type ListOptions,
} from '@coppice/store';
import { ifGitFails } from '../equipment/fallbacks.ts';
import { chooseClones, PARALLEL_DETAILS } from './list.ts';

/** Oldest first. Takes no lock and moves no ref. A branch that the user has deleted is left out. */
export async function listDelivered(context: Context, options: ListOptions): Promise<DeliveredBranch[]> {
  const clones = await chooseClones(context, options);
  return (await mapLimited(clones, 1, (clone) => listClone(clone, options.details ?? false))).flat();
}

async function listClone(clone: Clone, details: boolean): Promise<DeliveredBranch[]> {
  const { records, unreadable } = deliveryRecords.list(clone);
  for (const { file, error } of unreadable) clone.context.logger.warn({ file, error: error.message }, 'skipped');
  if (records.length === 0) return [];
  const tips = await listRefs(clone.git, ['refs/heads']);
  records.sort((one, other) => one.deliveredAt.localeCompare(other.deliveredAt));
  const described = await mapLimited(records, PARALLEL_DETAILS, async (record) => {
    const { branch, runId, command, exitCode, deliveredAt, baseCommit, baseline } = record;
    const commit = tips.get(branchRef(branch));
    if (!commit) return [];
    const facts = { branch, repo: clone.root, runId, command, exitCode, deliveredAt, commit, baseCommit, baseline };
    const info = { ...facts, change: null, merged: null, applied: await wasApplied(clone, record, commit) };
    return [details ? await withDetails(clone, record, info) : info];
  });
  return described.flat();
}

/** The work may have been applied before it was committed. */
async function wasApplied({ git }: Clone, { applied }: DeliveryRecord, tip: string): Promise<boolean> {
  if (!applied || applied.commit === tip) return applied !== null;
  return (await diffTrees(withoutLazyFetch(git), applied.commit, tip).catch(ifGitFails(null)))?.length === 0;
}

async function withDetails(clone: Clone, record: DeliveryRecord, info: DeliveredBranch): Promise<DeliveredBranch> {
  const { git } = clone;
  try {
    const head = record.commit === info.commit ? undefined : await resolveCommit(git, 'HEAD');
    const { baseCommit } = (await findRunBase(git, info.commit, { delivered: record, head: head ?? null })) ?? record;
    const change = await summarizeDiff(git, baseCommit, info.commit);
    const target = await withTemporaryFolder((folder) =>
      findMergeTarget({ signal: undefined, scratch: () => folder }, clone, record, info.commit),
    );
    return { ...info, baseCommit, change, merged: target !== null };
  } catch (error) {
    // One broken entry does not hide the rest.
    clone.context.logger.warn({ branch: record.branch, error: messageOf(error) }, 'could not measure a branch');
    return info;
  }
}
