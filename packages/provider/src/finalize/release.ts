import { branchRef, readRef } from '@coppice/git';
import { emptyReport } from '../equip/report.ts';
import { type Run, saveRecord } from '../run/hold.ts';
import { locateWorktree, lockRegistration } from '../run/locate.ts';
import type { Released } from '../types/ending.ts';

/** Leaves the worktree for a later run. One that was aborted or failed to finalize stays preserved. */
export async function releaseWorktree(run: Run): Promise<Released> {
  const preserved = run.record.state === 'preserved';
  saveRecord(run, { state: preserved ? 'preserved' : 'released', usedAt: new Date().toISOString() });
  const { gitDir } = locateWorktree(run.clone, run.record);
  if (gitDir && !preserved) lockRegistration(gitDir, undefined);
  return describeReleased(run);
}

export async function describeReleased({ clone, branch, record, warnings }: Run): Promise<Released> {
  const commit = (await readRef(clone.git, branchRef(branch))) ?? null;
  return { path: record.path, branch, commit, warnings, ...emptyReport() };
}
