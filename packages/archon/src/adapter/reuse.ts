import { hasCode } from '@coppice/core';
import { type Found, holdIdleWorktree, isFromClient, openWorktree, resumeWorktree } from '@coppice/provider/adapter';
import { ARCHON } from '../common/client.ts';
import { describeIfWhole } from './environments.ts';
import { type Adapter, inTurn, leaseTerm, remember } from './held.ts';
import { canExportVariables, exportVariables } from './host.ts';

/** Whether the worktree is whole. A caller that is exclusive, or takes no lease, says itself when it holds one. */
export async function checkBeforeReuse(adapter: Adapter, path: string): Promise<boolean> {
  const worktree = await openWorktree(adapter.context, path);
  const holds = !adapter.exclusive && leaseTerm(adapter) === 'process';
  if (holds && worktree?.record && isFromClient(worktree.record, ARCHON)) {
    const { clone, record } = worktree;
    await inTurn(clone, record.branch, () => holdIfFree({ clone, record })).catch((error: unknown) => {
      if (!hasCode(error, 'WORKTREE_HELD')) throw error;
    });
  }
  return describeIfWhole(worktree, path) !== null;
}

async function holdIfFree({ clone, record }: Found): Promise<void> {
  if (canExportVariables() && record.phase === 'ready' && record.state === 'released') {
    const { run, equipment } = await resumeWorktree({ clone, record }, ARCHON);
    remember({ run });
    return exportVariables(equipment.variables);
  }
  const run = await holdIdleWorktree(clone, ARCHON, record.branch, { inUse: true });
  if (run) remember({ run });
}
