import { CoppiceError, printable, randomId, shellWord } from '@coppice/core';
import { branchRef, readRef } from '@coppice/git';
import type { LeaseStatus } from '@coppice/lease';
import {
  type ByNameOptions,
  type Context,
  type FinalizeOptions,
  type Found,
  findWorktree,
  holdBranch,
  notAWorktree,
  type Outcome,
  openClone,
  type Released,
  type Removed,
  type Run,
  releaseHold,
  requireWorktree,
  worktreeRecords,
} from '@coppice/store';
import { discardDelivered, type HeldDelivery, withDelivered } from '../branches/delivered.ts';
import { asksToPublish, checkFinalizeOptions, publishDelivered } from '../branches/publish.ts';
import { recoverWorktree } from '../recovery/recover.ts';
import { isUnseen, mayRevoke } from '../recovery/stale-worktrees.ts';
import type { DiscardOptions } from './discard.ts';
import { endByDiscard, endByFinalize, endByRelease, refuseGone, wasGone } from './endings.ts';

export async function finalizeByName(
  context: Context,
  name: string,
  given: ByNameOptions & FinalizeOptions,
): Promise<Outcome> {
  const options = { ...given, repo: given.repo ?? '.' };
  const found = await findWorktree(context, name, options.repo);
  if (!found) {
    const publish = asksToPublish(options) ? (held: HeldDelivery) => publishDelivered(held, options) : undefined;
    return endDelivered(context, name, options, 'finalize', publish);
  }
  await checkFinalizeOptions(found.clone, found.record.branch, options);
  return endByFinalize({ run: refuseGone(await holdToEnd(found, 'finalize', options.runId)) }, options);
}

export async function releaseByName(context: Context, name: string, options: ByNameOptions): Promise<Released> {
  const run = await holdToEnd(await requireWorktree(context, name, options.repo), 'release', options.runId);
  return endByRelease({ run: refuseGone(run) });
}

export async function discardByName(
  context: Context,
  name: string,
  options: ByNameOptions & DiscardOptions,
): Promise<Removed> {
  const found = await findWorktree(context, name, options.repo);
  if (!found) return endDelivered(context, name, options, 'discard', options.keepBranch ? undefined : discardDelivered);
  // A call that may yet be refused must not cost a holder its lease.
  const run = await holdToEnd(found, 'discard', options.runId, options.onlyIfClean ? 'never' : 'always');
  return wasGone(run) ? run : endByDiscard({ run }, options);
}

/**
 * Takes the lease in order to end the worktree. A lease that a process holds is taken only if `runId` names its run.
 * A folder that cannot be seen from here is refused, unless `takesOwnerlessLease` is `always`.
 * If the worktree turns out to be gone, its remains are cleared and described.
 */
export async function holdToEnd(
  { clone, record }: Found,
  purpose: string,
  runId: string | undefined,
  takesOwnerlessLease: 'never' | 'if-seen' | 'always' = 'if-seen',
): Promise<Run | Removed> {
  const { branch, path } = record;
  const mayReplace = (status: LeaseStatus): boolean => {
    const byNameAlone = takesOwnerlessLease !== 'never' && status.claim.owner === null;
    const isAllowed = runId === undefined ? byNameAlone : status.holder.runId === runId;
    if (isAllowed && takesOwnerlessLease !== 'always' && isUnseen(clone, record)) throw outOfSight(record);
    return isAllowed || mayRevoke(clone, branch, status);
  };
  const hold = await holdBranch(clone, branch, { runId: randomId(), command: `coppice ${purpose}`, mayReplace });
  try {
    const latest = worktreeRecords.read(clone, branch)?.runId;
    const recovered = await recoverWorktree(hold);
    if (runId !== undefined && latest !== undefined && latest !== runId) throw notThatRun(branch, runId, latest);
    if (recovered) return recovered.run;
  } catch (error) {
    releaseHold(hold);
    throw error;
  }
  releaseHold(hold);
  const branchDeleted = (await readRef(clone.git, branchRef(branch))) === undefined;
  return { path, branch, branchDeleted, savedRef: null, trash: null, warnings: hold.warnings };
}

/** For a name that has no worktree. Fails unless it is a delivered branch and there are `steps` for one. */
async function endDelivered<T>(
  context: Context,
  name: string,
  { repo, runId }: ByNameOptions,
  purpose: string,
  steps: ((held: HeldDelivery) => Promise<T>) | undefined,
): Promise<T> {
  const clone = steps && (await openClone(context, repo));
  const result =
    clone &&
    (await withDelivered(clone, name, purpose, (held) => {
      if (runId !== undefined && held.delivered.runId !== runId) throw notThatRun(name, runId, held.delivered.runId);
      return steps(held);
    }));
  if (result) return result;
  throw await notAWorktree(context, name, repo);
}

function notThatRun(branch: string, runId: string, latest: string): CoppiceError {
  const message = `The worktree for ${printable(branch)} was last used by run ${latest}, not ${printable(runId)}.`;
  const hint = 'Check the run id. To end the worktree whoever used it last, leave it out.';
  return new CoppiceError('LEASE_LOST', message, { hint, branch });
}

function outOfSight({ branch, path }: Found['record']): CoppiceError {
  const message = `${printable(branch)} is held, and ${path} cannot be seen from here.`;
  const hint = `End it where that folder can be seen. If it was deleted, \`coppice discard ${printable(shellWord(branch))}\` clears what is left.`;
  return new CoppiceError('WORKTREE_MISSING', message, { hint, branch, path });
}
