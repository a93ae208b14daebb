import { CoppiceError, printable } from '@coppice/core';
import { branchRef, isAncestor, readConfig, readRef, resolveCommit } from '@coppice/git';
import type { CreateOptions } from '@coppice/provider';
import {
  fetchBranch,
  findTrustedCheckout,
  loadConfig,
  openRemote,
  type Remote,
  type Source,
} from '@coppice/provider/adapter';
import type { IsolationRequest } from '../common/types.ts';

export interface Start {
  options: Pick<CreateOptions, 'base' | 'from' | 'pr'>;
  /** The remote whose branch of the same name is to be pushed to. */
  upstream?: string;
  warnings?: string[];
}

/** Where the request's branch begins, if it is new. One that exists is never reset. */
export async function planStart(source: Source, request: IsolationRequest, branch: string): Promise<Start> {
  const { clone } = source;
  const base = request.baseOverride || clone.context.overrides.baseBranch || request.baseBranch || 'HEAD';
  if (request.workflowType === 'pr') {
    const { identifier, isForkPR, prSha } = request;
    if (isForkPR) return { options: { base, pr: identifier, from: prSha } };
    const remote = await openConfiguredRemote(source);
    const { commit } = await fetchBranch(remote, branch);
    const tip = await readRef(clone.git, branchRef(branch));
    if (!tip) return { options: { base, from: prSha ?? commit }, upstream: remote.remote };
    const behind = `${printable(branch)} is continued as it is here, and lacks commits that ${printable(remote.remote)} has.`;
    return {
      options: {},
      upstream: remote.remote,
      warnings: (await isAncestor(clone.git, commit, tip)) ? [] : [behind],
    };
  }
  if (request.workflowType !== 'task' || !request.fromBranch) return { options: { base } };

  const { fromBranch } = request;
  if (await readRef(clone.git, branchRef(branch))) throw branchExists(branch, fromBranch);
  if (await resolveCommit(source.git, fromBranch)) return { options: { base, from: fromBranch } };
  const remote = await openConfiguredRemote(source);
  const name = fromBranch.startsWith(`${remote.remote}/`) ? fromBranch.slice(remote.remote.length + 1) : fromBranch;
  return { options: { base, from: (await fetchBranch(remote, name)).ref } };
}

export async function openConfiguredRemote(source: Source, named?: string): Promise<Remote> {
  const { clone, git } = source;
  const remote = named ?? (await loadConfig(clone.context, await findTrustedCheckout(source))).remote;
  return openRemote(clone, await readConfig(git), { remote });
}

function branchExists(branch: string, from: string): CoppiceError {
  return new CoppiceError(
    'INVALID_BRANCH',
    `The branch ${printable(branch)} already exists, so it cannot start at ${printable(from)}.`,
    { hint: 'Pick another --branch, or leave out --from to continue it.', branch },
  );
}
