import { realPath, statIfPresent } from '@coppice/core';
import { type Context, describeWorktrees, type LinkedWorktree, openWorktree } from '@coppice/provider/adapter';
import type { IsolatedEnvironment } from '../common/types.ts';

export async function getEnvironment(context: Context, path: string): Promise<IsolatedEnvironment | null> {
  return describeIfWhole(await openWorktree(context, path), path);
}

export function describeIfWhole(worktree: LinkedWorktree | undefined, path: string): IsolatedEnvironment | null {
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
