import { hasCode, realPath, statIfPresent } from '@coppice/core';
import { readRegistration } from '@coppice/git';
import { readLease } from '@coppice/lease';
import {
  type Clone,
  type Context,
  findOwnRecord,
  findTrustedCheckout,
  isUntrusted,
  leaseSlot,
  openSource,
  type Source,
  type WorktreeRecord,
  worktreeRecords,
} from '@coppice/store';
import { readEquipment, runFolder } from '../run/equipment.ts';
import { findForeign } from './foreign.ts';

export interface LinkedWorktree extends Source {
  /** Undefined if the worktree is foreign. */
  record: WorktreeRecord | undefined;
}

export interface RunFacts {
  /** When the worktree was made. */
  createdAt: string;
  /** Whether it holds a pull request that anyone may have written. */
  isUntrusted: boolean;
  /** The checkout whose settings count. */
  trustedCheckout: string | null;
  /** A folder outside the worktree for the adapter's files. It lasts for this run. */
  folder: string | undefined;
}

/** Undefined unless `path` is the top of a linked worktree whose registration points back at it. */
export async function openWorktree(context: Context, path: string): Promise<LinkedWorktree | undefined> {
  if (!path || !statIfPresent(`${path}/.git`)?.isFile()) return undefined;
  try {
    const source = await openSource(context, path);
    const registered = source.gitDir === source.commonDir ? undefined : readRegistration(source.gitDir).path;
    return registered && realPath(registered) === realPath(path)
      ? { ...source, record: findOwnRecord(source) }
      : undefined;
  } catch (error) {
    if (hasCode(error, 'NOT_A_REPOSITORY')) return undefined;
    throw error;
  }
}

/** Whose worktree the branch has, if any. */
export async function hasWorktree(clone: Clone, branch: string): Promise<'own' | 'foreign' | false> {
  return worktreeRecords.read(clone, branch) ? 'own' : (await findForeign(clone, branch)) !== undefined && 'foreign';
}

/** Undefined if no live holder has the branch. */
export function readHolder(
  clone: Clone,
  branch: string,
): { runId: string; command: string; client?: string | undefined } | undefined {
  const status = readLease(leaseSlot(clone, branch));
  return status?.liveness === 'live' ? { ...status.holder, client: status.claim.client } : undefined;
}

/** For the run on `branch`, which was started from `source`. */
export async function readRunFacts(source: Source, branch: string): Promise<RunFacts> {
  const { clone } = source;
  const record = worktreeRecords.read(clone, branch);
  const equipment = record && readEquipment({ clone, record });
  return {
    createdAt: record?.createdAt ?? '',
    isUntrusted: isUntrusted(clone, branch),
    trustedCheckout: await findTrustedCheckout(source),
    folder: equipment && runFolder(equipment),
  };
}
