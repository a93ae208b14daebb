import { type Holder, realPath, statIfPresent } from '@coppice/core';
import { branchRef, isAncestor, readConfig, readRef, readRegistration, resolveCommit } from '@coppice/git';
import { readLease } from '@coppice/lease';
import {
  type Clone,
  type Context,
  fetchBranch,
  findOwnRecord,
  findTrustedCheckout,
  isUntrusted,
  leaseSlot,
  loadConfig,
  openRemote,
  openSource,
  type Remote,
  type Source,
  type WorktreeRecord,
  worktreeRecords,
} from '@coppice/store';
import { readEquipment, runFolder } from '../equipment/equipment.ts';
import { ifCode } from '../equipment/fallbacks.ts';
import { findForeign } from './client.ts';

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
  const source = await openSource(context, path).catch(ifCode('NOT_A_REPOSITORY', undefined));
  if (!source || source.gitDir === source.commonDir) return undefined;
  const registered = readRegistration(source.gitDir).path;
  if (!registered || realPath(registered) !== realPath(path)) return undefined;
  return { ...source, record: findOwnRecord(source) };
}

/** Whose worktree the branch has, if any. */
export async function hasWorktree(clone: Clone, branch: string): Promise<'own' | 'foreign' | false> {
  return worktreeRecords.read(clone, branch) ? 'own' : (await findForeign(clone, branch)) !== undefined && 'foreign';
}

/** Undefined if no live holder has the branch. */
export function readHolder(clone: Clone, branch: string): (Holder & { client?: string }) | undefined {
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

export async function hasBranch({ git }: Clone, branch: string): Promise<boolean> {
  return (await readRef(git, branchRef(branch))) !== undefined;
}

/** A value for a create's `from`: the revision itself if the clone has it, or else the remote's branch, fetched. */
export async function findStart(source: Source, revision: string): Promise<string> {
  if (await resolveCommit(source.git, revision)) return revision;
  const remote = await openConfiguredRemote(source);
  const name = revision.startsWith(`${remote.remote}/`) ? revision.slice(remote.remote.length + 1) : revision;
  return (await fetchBranch(remote, name)).ref;
}

/** Fetches the remote's branch of the same name, and says how the local one compares with it. */
export async function fetchNamesake(
  source: Source,
  branch: string,
): Promise<{ remote: string; commit: string; local: 'none' | 'behind' | 'current' }> {
  const { git } = source.clone;
  const connection = await openConfiguredRemote(source);
  const { commit } = await fetchBranch(connection, branch);
  const tip = await readRef(git, branchRef(branch));
  const { remote } = connection;
  if (!tip) return { remote, commit, local: 'none' };
  return { remote, commit, local: (await isAncestor(git, commit, tip)) ? 'current' : 'behind' };
}

export async function readOriginUrl({ git }: Source): Promise<string | undefined> {
  return (await readConfig(git)).get('remote.origin.url');
}

export async function openConfiguredRemote(source: Source, named?: string): Promise<Remote> {
  const { clone, git } = source;
  const remote = named ?? (await loadConfig(clone.context, await findTrustedCheckout(source))).remote;
  return openRemote(clone, await readConfig(git), { remote });
}
