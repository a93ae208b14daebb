import { branchRef, isAncestor, readConfig, readRef, resolveCommit } from '@coppice/git';
import {
  type Clone,
  fetchBranch,
  findTrustedCheckout,
  loadConfig,
  openRemote,
  type Remote,
  type Source,
} from '@coppice/store';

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
