import { hasCode, realPath, statIfPresent } from '@coppice/core';
import { readRegistration } from '@coppice/git';
import { type Context, describeWorktrees, findOwnRecord, openSource, type Source } from '@coppice/provider/adapter';
import type { IsolatedEnvironment } from '../common/types.ts';

export async function getEnvironment(context: Context, path: string): Promise<IsolatedEnvironment | null> {
  return describeIfWhole(await openWorktree(context, path), path);
}

export function describeIfWhole(worktree: Source | undefined, path: string): IsolatedEnvironment | null {
  const record = worktree && findOwnRecord(worktree);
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

/** Undefined unless `path` is the top of a linked worktree whose registration points back at it. */
export async function openWorktree(context: Context, path: string): Promise<Source | undefined> {
  if (!path || !statIfPresent(`${path}/.git`)?.isFile()) return undefined;
  try {
    const source = await openSource(context, path);
    const registered = source.gitDir === source.commonDir ? undefined : readRegistration(source.gitDir).path;
    return registered && realPath(registered) === realPath(path) ? source : undefined;
  } catch (error) {
    if (hasCode(error, 'NOT_A_REPOSITORY')) return undefined;
    throw error;
  }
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
