import { hasCode, randomId } from '@coppice/core';
import {
  type Clone,
  findOwnRecord,
  holdBranch,
  locateWorktree,
  lockRegistration,
  releaseHold,
  saveRecord,
  type WorktreeRecord,
  worktreeRecords,
} from '@coppice/provider/adapter';
import { ADAPTER_COMMAND } from './command.ts';
import { describeIfWhole, openWorktree } from './environments.ts';
import { canExportVariables, exportVariables } from './host.ts';
import { type Adapter, inTurn, keepHeld, leaseTerm } from './leases.ts';
import { adoptForRun } from './running.ts';

/** Whether the worktree is whole. A caller that is exclusive, or takes no lease, says itself when it holds one. */
export async function checkBeforeReuse(adapter: Adapter, path: string): Promise<boolean> {
  const { context, exclusive } = adapter;
  const worktree = await openWorktree(context, path);
  const record = worktree && !exclusive && leaseTerm(adapter) === 'process' ? findOwnRecord(worktree) : undefined;
  if (worktree && record?.command === ADAPTER_COMMAND) {
    const { clone } = worktree;
    const hold = (): Promise<void> =>
      canExportVariables() && record.phase === 'ready' && record.state === 'released'
        ? holdForCommand(adapter, clone, record)
        : holdIfFree(adapter, clone, record.branch);
    await inTurn(clone, record.branch, hold).catch((error: unknown) => {
      if (!hasCode(error, 'WORKTREE_HELD')) throw error;
    });
  }
  return describeIfWhole(worktree, path) !== null;
}

async function holdForCommand(adapter: Adapter, clone: Clone, record: WorktreeRecord): Promise<void> {
  const { run, equipment } = await adoptForRun(clone, record);
  keepHeld(adapter, run);
  exportVariables(equipment.variables);
}

async function holdIfFree(adapter: Adapter, clone: Clone, branch: string): Promise<void> {
  const hold = await holdBranch(clone, branch, { runId: randomId(), command: ADAPTER_COMMAND });
  let isKept = false;
  try {
    const record = worktreeRecords.read(clone, branch);
    const place = record && locateWorktree(clone, record);
    if (record?.phase !== 'ready' || record.state !== 'released' || place?.kind !== 'present') return;
    const run = { ...hold, record };
    saveRecord(run, { runId: hold.runId, usedAt: new Date().toISOString() });
    lockRegistration(place.gitDir, hold.runId);
    keepHeld(adapter, run);
    isKept = true;
  } finally {
    if (!isKept) releaseHold(hold);
  }
}
