import { toCoppiceError } from '@coppice/core';
import { branchRef, readRef } from '@coppice/git';
import {
  emptyReport,
  locateWorktree,
  lockRegistration,
  proveWork,
  type Released,
  type Run,
  saveRecord,
} from '@coppice/store';

/** Leaves the worktree for a later run. One that was aborted or failed to finalize stays preserved. */
export async function releaseWorktree(run: Run): Promise<Released> {
  const preserved = run.record.state === 'preserved';
  saveRecord(run, { state: preserved ? 'preserved' : 'released', usedAt: new Date().toISOString() });
  const { gitDir } = locateWorktree(run.clone, run.record);
  if (gitDir && !preserved) lockRegistration(gitDir, undefined);
  const released = await describeReleased(run);
  if (released.commit && released.commit !== run.record.initialCommit) await syncCommits(run);
  return released;
}

/** The folder stays, so a branch that is not whole is only a warning. */
async function syncCommits({ clone, branch, record, warnings }: Run): Promise<void> {
  try {
    await proveWork(clone.git, { ref: branchRef(branch) }, [record.startCommit]);
  } catch (error) {
    const { message, hint } = toCoppiceError(error);
    warnings.push(`${message} ${hint}`);
  }
}

export async function describeReleased({ clone, branch, record, warnings }: Run): Promise<Released> {
  const commit = (await readRef(clone.git, branchRef(branch))) ?? null;
  return { path: record.path, branch, commit, warnings, ...emptyReport() };
}
