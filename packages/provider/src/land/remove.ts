// What becomes of a branch once the target has its work. It has landed by now, so a failure here is only a warning.
import { readWorkSoFar } from '@coppice/capture';
import { messageOf, printable, shellWord } from '@coppice/core';
import { branchRef, diffTrees, listRefs } from '@coppice/git';
import {
  type DeliveryRecord,
  deliveryRecords,
  type Hold,
  type LandedBranch,
  type LandingRecord,
  type PresentWorktree,
  saveCommit,
} from '@coppice/store';
import { isOwnBranch } from '../branches/delivered.ts';
import { deliverWorktree } from '../end/finalize.ts';
import { stopRun } from '../equipment/stop.ts';
import { recoverWorktree, resetAfterFailedEnding } from '../recovery/recover.ts';
import { deleteMergedBranches } from '../removal/delete-branch.ts';
import type { Mover } from './job.ts';

export type Entry = LandingRecord['branches'][number];

/** All of `landed` have the same target, and the last has its newest commit. */
export async function removeLanded(
  mover: Mover,
  landed: readonly { hold: Hold; entry: Entry }[],
): Promise<LandedBranch[]> {
  const { clone, warnings } = mover;
  const tips = await listRefs(
    clone.git,
    landed.map(({ hold }) => branchRef(hold.branch)),
  );
  const target = landed.at(-1)?.entry.commit ?? '';
  const stays = new Map<string, string>();
  const deletions: Parameters<typeof deleteMergedBranches>[1][number][] = [];
  for (const { hold, entry } of landed) {
    const fate = await prepareRemoval(hold, entry, tips.get(branchRef(hold.branch))).catch(describeFailure);
    if (typeof fate === 'string') stays.set(hold.branch, fate);
    else if (fate) deletions.push({ hold, tip: fate.tip, proof: { kind: 'merged', target, start: fate.delivered } });
  }
  const deleted = await deleteMergedBranches(clone, deletions).catch(describeFailure);
  for (const { branch } of deletions.map(({ hold }) => hold)) {
    if (typeof deleted === 'string') stays.set(branch, deleted);
    else if (!deleted.includes(branch)) stays.set(branch, 'it is checked out, or has just moved.');
  }
  warnings.push(...landed.flatMap(({ hold }) => hold.warnings.splice(0)));
  return landed.map(({ entry }) => {
    const why = stays.get(entry.branch);
    if (why === undefined) return describeLanded(entry, true);
    const warning = `${printable(entry.branch)} has landed, and stays because ${why}`;
    warnings.push(warning);
    return { ...describeLanded(entry, false), warning };
  });
}

export function describeLanded({ branch, commit, onto, commits }: Entry, removed: boolean): LandedBranch {
  return { branch, commit, onto, commits, removed };
}

/** Returns what to delete, or why the branch stays, or undefined if it is gone already. */
async function prepareRemoval(
  hold: Hold,
  entry: Entry,
  branchTip: string | undefined,
): Promise<{ tip: string; delivered: DeliveryRecord } | string | undefined> {
  const { clone, branch } = hold;
  const name = printable(shellWord(branch));
  const wentOn = `it has gained work since. \`coppice land ${name}\` lands that.`;
  const worktree = await recoverWorktree(hold);
  const tip = worktree ? await deliverIfUnchanged(worktree, entry) : branchTip;
  if (!tip) {
    if (!worktree) deliveryRecords.remove(clone, branch);
    return worktree && wentOn;
  }
  const isSame = (await diffTrees(clone.git, entry.tip, tip)).length === 0;
  const delivered = deliveryRecords.read(clone, branch);
  const landed = { tip: isSame ? tip : entry.tip, commit: entry.commit };
  if (delivered) deliveryRecords.write(clone, { ...delivered, landed });
  if (!isSame) return wentOn;
  if (!delivered || !(await isOwnBranch(clone, delivered, tip))) {
    return `Coppice did not make it. \`git branch -D ${name}\` deletes it.`;
  }
  // A finalize has just done this for a worktree.
  if (entry.hasSidecars && !worktree) {
    const ref = await saveCommit(clone.git, branch, 'with-sidecars', tip);
    hold.warnings.push(`The engine's files were left out of the commits of ${name}. The old ones are at ${ref}.`);
  }
  return { tip, delivered };
}

function describeFailure(error: unknown): string {
  return `it could not be removed (${messageOf(error)}). \`coppice prune --merged\` tries again.`;
}

/** Ends the worktree as a finalize does, with its teardown and its trash. Returns the branch's tip. */
async function deliverIfUnchanged(worktree: PresentWorktree, { tip }: Entry): Promise<string | undefined> {
  const { run, gitDir } = worktree;
  const now = await readWorkSoFar(run, { kind: 'present', path: run.record.path, gitDir });
  if ((await diffTrees(run.clone.git, tip, now.commit)).length > 0) return undefined;
  await stopRun(run, undefined, {});
  try {
    return (await deliverWorktree(worktree, {}, { keepBranch: true })).outcome.commit;
  } catch (error) {
    if (run.record.phase === 'ready') await resetAfterFailedEnding(run);
    throw error;
  }
}
