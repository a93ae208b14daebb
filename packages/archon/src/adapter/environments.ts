import { hasCode, realPath, statIfPresent } from '@coppice/core';
import {
  type Context,
  describeWorktrees,
  type Found,
  holdIdleWorktree,
  isFromClient,
  type LinkedWorktree,
  openWorktree,
  resumeWorktree,
} from '@coppice/provider/adapter';
import { ARCHON } from '../common/client.ts';
import type { IsolatedEnvironment } from '../common/types.ts';
import { type Adapter, inTurn, leaseTerm, remember } from './held.ts';
import { canExportVariables, exportVariables } from './host.ts';

export async function getEnvironment(context: Context, path: string): Promise<IsolatedEnvironment | null> {
  return describeIfWhole(await openWorktree(context, path), path);
}

function describeIfWhole(worktree: LinkedWorktree | undefined, path: string): IsolatedEnvironment | null {
  const record = worktree?.record;
  const branch = record?.branch ?? worktree?.branch;
  if (!branch || !worktree?.head || (record && record.phase !== 'ready')) return null;
  return toEnvironment({ path, branch, createdAt: record?.createdAt });
}

/** Also the worktrees that Coppice did not make, as Archon's own provider lists them. */
export async function listEnvironments(context: Context, repo: string): Promise<IsolatedEnvironment[]> {
  const worktrees = await describeWorktrees(context, { repo });
  return worktrees.flatMap(({ path, branch, createdAt }) =>
    branch !== null && path !== realPath(repo) && statIfPresent(`${path}/.git`)
      ? [toEnvironment({ path, branch, createdAt })]
      : [],
  );
}

export function toEnvironment(
  { path, branch, createdAt }: { path: string; branch: string; createdAt: string | null | undefined },
  metadata: IsolatedEnvironment['metadata'] = { adopted: false },
  warnings: string[] = [],
): IsolatedEnvironment {
  return {
    id: path,
    provider: 'worktree',
    workingPath: path,
    branchName: branch,
    status: 'active',
    createdAt: new Date(createdAt ?? Date.now()),
    metadata,
    ...(warnings.length > 0 && { warnings }),
  };
}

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
