import { CoppiceError, printable } from '@coppice/core';
import type { CreateOptions } from '@coppice/provider';
import { fetchNamesake, findStart, hasBranch, type Source } from '@coppice/provider/adapter';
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
    const { remote, commit, local } = await fetchNamesake(source, branch);
    if (local === 'none') return { options: { base, from: prSha ?? commit }, upstream: remote };
    const behind = `${printable(branch)} is continued as it is here, and lacks commits that ${printable(remote)} has.`;
    return { options: {}, upstream: remote, warnings: local === 'behind' ? [behind] : [] };
  }
  if (request.workflowType !== 'task' || !request.fromBranch) return { options: { base } };

  const { fromBranch } = request;
  if (await hasBranch(clone, branch)) throw branchExists(branch, fromBranch);
  return { options: { base, from: await findStart(source, fromBranch) } };
}

function branchExists(branch: string, from: string): CoppiceError {
  return new CoppiceError(
    'INVALID_BRANCH',
    `The branch ${printable(branch)} already exists, so it cannot start at ${printable(from)}.`,
    { hint: 'Pick another --branch, or leave out --from to continue it.', branch },
  );
}
