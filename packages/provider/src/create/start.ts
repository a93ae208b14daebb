import { allOf, CoppiceError, printable } from '@coppice/core';
import { branchOf, branchRef, resolveBranchRef, resolveCommit } from '@coppice/git';
import {
  type CreateRequest,
  chooseRemote,
  fetchBranch,
  fetchPullRequest,
  type Hold,
  isSourceUntrusted,
  isUntrusted,
  openRemote,
  trackingRef,
} from '@coppice/store';

export interface Start {
  start: string;
  /** The full name of the branch that the work is meant for. */
  target: string | null;
  untrusted: boolean;
}

/** A new branch begins at the first that is given of `from`, `pr` and `base`, or else at the source's HEAD. */
export async function resolveStart(request: CreateRequest): Promise<Start> {
  const { source, head, options } = request;
  const fetched = await fetchStart(request);
  const inherited = isSourceUntrusted(source);
  if (options.from === undefined) {
    if (!fetched) return { start: head, target: defaultTarget(request), untrusted: inherited };
    return { ...fetched, untrusted: fetched.untrusted || (inherited && options.replay === true) };
  }
  const { commit, ref } = await resolveFrom(request, options.from);
  const branch = ref && branchOf(ref);
  return {
    start: commit,
    target: fetched?.target ?? ref ?? configuredTarget(request),
    untrusted: fetched?.untrusted || inherited || (!!branch && isUntrusted(source.clone, branch)),
  };
}

export function defaultTarget(request: CreateRequest): string | null {
  return request.source.branch ? branchRef(request.source.branch) : configuredTarget(request);
}

export function warnOfUnusedStart(
  { options }: CreateRequest,
  { branch, warnings }: Hold,
  kind: 'branch' | 'worktree',
): void {
  const start = options.pr === undefined ? options.base : `pull request ${options.pr}`;
  // `from` comes first, and has a warning of its own.
  if (start === undefined || options.from !== undefined) return;
  warnings.push(
    `The ${kind} for ${printable(branch)} exists and is continued as it is, so ${printable(start)} was not fetched.`,
  );
}

async function fetchStart(request: CreateRequest): Promise<Start | undefined> {
  const { source, config, gitConfig, options } = request;
  const { pr } = options;
  if (options.base === undefined && pr === undefined) return undefined;
  const remote = openRemote(source.clone, gitConfig, { ...options, remote: options.remote ?? config.remote });
  const name = options.base === 'HEAD' ? (config.baseBranch ?? 'HEAD') : options.base;
  const base = name === undefined ? undefined : await fetchBranch(remote, name);
  if (pr === undefined) return base && { start: base.commit, target: base.ref, untrusted: false };
  return { start: await fetchPullRequest(remote, pr), target: base?.ref ?? configuredTarget(request), untrusted: true };
}

async function resolveFrom(
  { source }: CreateRequest,
  from: string,
): Promise<{ commit: string; ref: string | undefined }> {
  const [commit, ref] = from.includes('\0')
    ? []
    : await allOf([resolveCommit(source.git, from), resolveBranchRef(source.git, from)]);
  if (commit) return { commit, ref };
  throw new CoppiceError('INVALID_REF', `"${printable(from)}" names no commit in this repository.`, {
    hint: 'Give a branch, tag or commit. --base fetches a branch from a remote.',
  });
}

function configuredTarget({ config, gitConfig, options }: CreateRequest): string | null {
  if (config.baseBranch === undefined) return null;
  const remote = chooseRemote(gitConfig, options.remote ?? config.remote);
  return remote === undefined ? branchRef(config.baseBranch) : trackingRef(remote, config.baseBranch);
}
