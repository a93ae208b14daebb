import { CoppiceError, hasCode, printable, randomId, shellWord } from '@coppice/core';
import { branchRef, readRef } from '@coppice/git';
import { type LeaseStatus, readLease } from '@coppice/lease';
import {
  type EndingKind,
  type Found,
  type Hold,
  holdBranch,
  type LongCallOptions,
  leaseSlot,
  type Removed,
  type Run,
  releaseHold,
  worktreeRecords,
} from '@coppice/store';
import { recoverWorktree } from '../recovery/recover.ts';
import { isUnseen, mayRevoke } from '../recovery/stale-worktrees.ts';
import { isCarryingOut, waitForEnding } from './outcomes.ts';

type Options = LongCallOptions & { runId?: string | undefined };

/**
 * Takes the lease in order to end the worktree. A lease that a process holds is taken only if `runId` names its run.
 * A folder that cannot be seen from here is refused, unless `takesOwnerlessLease` is `always`.
 * If the worktree turns out to be gone, its remains are cleared and described.
 */
export async function holdToEnd(
  found: Found,
  by: EndingKind,
  options: Options,
  takesOwnerlessLease: 'never' | 'if-seen' | 'always' = 'if-seen',
): Promise<Run | Removed> {
  const { clone, record } = found;
  const { branch, path } = record;
  const { runId } = options;
  // A later run whose lease has lapsed may still be renewed or attached to, so a stale id must not take that lease.
  const present = worktreeRecords.read(clone, branch)?.runId ?? runId;
  if (runId !== undefined && present && present !== runId && readLease(leaseSlot(clone, branch))?.liveness !== 'live')
    throw notThatRun(branch, runId, present);
  const hold = await holdAfterSameEnding(found, by, options, (status) => {
    const byNameAlone = takesOwnerlessLease !== 'never' && status.claim.owner === null;
    const isAllowed = runId === undefined ? byNameAlone : status.holder.runId === runId;
    if (isAllowed && takesOwnerlessLease !== 'always' && isUnseen(clone, record)) throw outOfSight(record);
    return isAllowed || mayRevoke(clone, branch, status);
  });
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

/** A caller who names the run first waits for a process that is ending it in the same way. */
async function holdAfterSameEnding(
  { clone, record }: Found,
  by: EndingKind,
  options: Options,
  mayReplace: (status: LeaseStatus) => boolean,
): Promise<Hold> {
  const ending = { runId: options.runId ?? record.runId, by };
  const request = { runId: randomId(), command: `coppice ${by === 'destroy' ? 'discard' : by}`, ending };
  for (let waits = options.runId !== undefined; ; waits = await waitForEnding(clone, record.branch, ending, options)) {
    let isRepeated = false;
    const judge = (status: LeaseStatus): boolean => {
      isRepeated = waits && isCarryingOut(status, ending);
      return !isRepeated && mayReplace(status);
    };
    try {
      return await holdBranch(clone, record.branch, { ...request, mayReplace: judge });
    } catch (error) {
      if (!isRepeated || !hasCode(error, 'WORKTREE_HELD')) throw error;
    }
  }
}

export function notThatRun(
  branch: string,
  runId: string,
  latest: string,
  hint = 'Check the run id. To end the worktree whoever used it last, leave it out.',
): CoppiceError {
  const message = `The worktree for ${printable(branch)} was last used by run ${latest}, not ${printable(runId)}.`;
  return new CoppiceError('LEASE_LOST', message, { hint, branch });
}

function outOfSight({ branch, path }: Found['record']): CoppiceError {
  const message = `${printable(branch)} is held, and ${path} cannot be seen from here.`;
  const hint = `End it where that folder can be seen. If it was deleted, \`coppice discard ${printable(shellWord(branch))}\` clears what is left.`;
  return new CoppiceError('WORKTREE_MISSING', message, { hint, branch, path });
}
