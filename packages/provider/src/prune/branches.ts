import { judgeBranches, type Merged } from '@coppice/capture';
import { messageOf, throwIfAborted } from '@coppice/core';
import { branchRef, findAllCheckouts, listRefs } from '@coppice/git';
import { type Clone, deliveryRecords, type Hold, holdBriefly, releaseHold, worktreeRecords } from '@coppice/store';
import { isOwnBranch } from '../branches/delivered.ts';
import type { Delivery } from '../branches/read-deliveries.ts';
import { withHold } from '../equipment/with-hold.ts';
import { deleteMergedBranches } from '../removal/delete-branch.ts';
import { describeMerged } from './decide.ts';
import { keep, keepOnFailure, listRemoved, type PruneJob, type Subject } from './job.ts';

interface MergedBranch {
  branch: string;
  tip: string;
  merged: Merged;
}

/** How many leases are held at once. A run that wants one of those branches waits for the whole group. */
const GROUP = 1000;

/** Delivered branches that have no worktree. One that has a worktree is decided with it. */
export async function pruneDeliveredBranches(job: PruneJob, clone: Clone): Promise<void> {
  const { records, unreadable } = deliveryRecords.list(clone);
  for (const { file, error } of unreadable) keep(job, { kind: 'leftover', path: file, branch: null }, error.message);
  const tips = records.length > 0 ? await listRefs(clone.git, ['refs/heads']) : new Map<string, string>();
  const gone: string[] = [];
  const own: Delivery[] = [];
  for (const record of records) {
    const { branch } = record;
    const tip = tips.get(branchRef(branch));
    await keepOnFailure(job, subjectOf(branch), async () => {
      if (worktreeRecords.read(clone, branch)) return;
      if (!tip) gone.push(branch);
      else if (job.merged && (await isOwnBranch(clone, record, tip))) own.push({ record, tip });
      else if (job.merged) keep(job, subjectOf(branch), 'Coppice did not make this branch');
    });
  }
  for (let at = 0; at < gone.length; at += GROUP) await forgetBranches(job, clone, gone.slice(at, at + GROUP));

  let waiting = await findMergedBranches(job, clone, own);
  // A branch goes before its target does. Of two that have only each other's work, neither goes.
  while (waiting.length > 0) {
    const targets = new Set(waiting.map(({ merged }) => merged.target));
    const group = new Set(waiting.filter(({ branch }) => !targets.has(branchRef(branch))).slice(0, GROUP));
    if (group.size === 0) break;
    await deleteGroup(job, clone, [...group]);
    waiting = waiting.filter((one) => !group.has(one));
  }
  for (const { branch } of waiting) keep(job, subjectOf(branch), 'merged only into a branch that is merged into it');
}

async function findMergedBranches(job: PruneJob, clone: Clone, deliveries: Delivery[]): Promise<MergedBranch[]> {
  if (deliveries.length === 0) return [];
  const judgements = await judgeBranches(job, clone, deliveries);
  const checkouts = await findAllCheckouts(clone.git, clone.commonDir);
  return deliveries.flatMap(({ record: { branch, baseCommit }, tip }, at) => {
    const judgement = judgements[at] ?? { failure: 'it could not be read' };
    const checkout = checkouts.find((one) => one.branch === branch);
    const subject = subjectOf(branch);
    if ('failure' in judgement) keep(job, subject, judgement.failure);
    else if (!judgement.merged)
      keep(job, subject, tip === baseCommit ? 'it has no work of its own' : 'its work is not merged');
    else if (checkout) keep(job, subject, `merged, but checked out in ${checkout.path}`);
    else return [{ branch, tip, merged: judgement.merged }];
    return [];
  });
}

/** Git deletes all of a group or none, so after a failure each half is tried by itself. */
async function deleteGroup(job: PruneJob, clone: Clone, group: readonly MergedBranch[]): Promise<void> {
  const names = group.map(({ branch }) => branch);
  const remove = (holds: Map<string, Hold>): Promise<string[]> =>
    deleteMergedBranches(
      clone,
      group.flatMap(({ branch, tip, merged }) => {
        const hold = holds.get(branch);
        return hold ? [{ hold, tip, proof: { kind: 'merged' as const, ...merged } }] : [];
      }),
    );
  try {
    throwIfAborted(job.signal);
    const deleted = new Set(job.dryRun ? names : await whileAllUnused(clone, names, remove));
    for (const { branch, tip, merged } of group) {
      const reason = `${describeMerged(merged)} (was ${tip.slice(0, 10)})`;
      if (deleted.has(branch)) listRemoved(job, { ...subjectOf(branch), reason, bytes: 0 });
      else keep(job, subjectOf(branch), 'merged, but it is held or has just changed');
    }
  } catch (error) {
    throwIfAborted(job.signal);
    const half = group.length >> 1;
    if (half === 0) return keep(job, subjectOf(names[0] ?? ''), messageOf(error));
    for (const part of [group.slice(0, half), group.slice(half)]) await deleteGroup(job, clone, part);
  }
}

async function forgetBranches(job: PruneJob, clone: Clone, branches: readonly string[]): Promise<void> {
  const subject = { kind: 'leftover', path: null, branch: null };
  const forget = async (holds: Map<string, Hold>): Promise<string[]> => {
    const tips = await listRefs(clone.git, ['refs/heads']);
    const gone = [...holds.keys()].filter((branch) => !tips.has(branchRef(branch)));
    for (const branch of gone) deliveryRecords.remove(clone, branch);
    return gone;
  };
  await keepOnFailure(job, subject, async () => {
    for (const branch of job.dryRun ? branches : await whileAllUnused(clone, branches, forget))
      listRemoved(job, { ...subject, reason: `the record of ${branch}, which no longer exists`, bytes: 0 });
  });
}

function subjectOf(branch: string): Subject {
  return { kind: 'branch', path: null, branch };
}

/** Calls `step` with a hold on each of the branches that no run has taken meanwhile. */
async function whileAllUnused<T>(
  clone: Clone,
  branches: readonly string[],
  step: (holds: Map<string, Hold>) => Promise<T>,
): Promise<T> {
  const holds: Hold[] = [];
  try {
    for (const branch of branches) {
      const hold = holdBriefly(clone, branch, 'coppice prune');
      if (hold) holds.push(hold);
    }
    return await step(
      new Map(holds.filter(({ branch }) => !worktreeRecords.read(clone, branch)).map((hold) => [hold.branch, hold])),
    );
  } finally {
    for (const hold of holds) releaseHold(hold);
  }
}

/** Returns false if a run has taken the branch meanwhile, or if `step` does. */
export async function whileUnused(clone: Clone, branch: string, step: (hold: Hold) => unknown): Promise<boolean> {
  const hold = holdBriefly(clone, branch, 'coppice prune');
  if (!hold) return false;
  return withHold(hold, async () => !worktreeRecords.read(clone, branch) && (await step(hold)) !== false);
}
