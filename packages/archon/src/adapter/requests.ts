import { createHash } from 'node:crypto';
import { isAbsolute, resolve } from 'node:path';
import { CoppiceError, invalidArgument, isInside, messageOf, printable } from '@coppice/core';
import type { CreateOptions, Settings } from '@coppice/provider';
import { fetchNamesake, findStart, fromArchonKeys, hasBranch, type Source } from '@coppice/provider/adapter';
import type { IsolationRequest, RepoConfigLoader } from '../common/types.ts';

const LONGEST_SLUG = 50;

export function branchFor(request: IsolationRequest): string {
  const { identifier, workflowType } = request;
  if (typeof identifier !== 'string' || typeof request.canonicalRepoPath !== 'string') {
    throw invalidArgument('A request needs an identifier and a canonicalRepoPath.', 'Give both as strings.');
  }
  switch (request.workflowType) {
    case 'issue':
    case 'review':
      return `archon/${workflowType}-${identifier}`;
    case 'pr':
      return request.isForkPR ? `archon/pr-${identifier}-review` : request.prBranch;
    case 'thread':
      return `archon/thread-${createHash('sha256').update(identifier).digest('hex').slice(0, 8)}`;
    case 'task':
      return `archon/task-${(identifier.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-').slice(0, LONGEST_SLUG)}`;
    default:
      throw invalidArgument(
        `"${printable(String(workflowType))}" is not a workflow type.`,
        'Give issue, pr, review, thread or task.',
      );
  }
}

/** Archon's own provider reports `archon/pr-N-review` for a fork's pull request, and checks out `pr-N-review`. */
export function formerReviewBranch(reported: string): string {
  return reported.replace(/^archon\/(?=pr-\d+-review$)/, '');
}

/** Comes before anything is made: a line break would end up in a config file. */
export function checkIdentity({ gitIdentity }: IsolationRequest): void {
  if (gitIdentity && /[\p{Cc}<>]/u.test(`${gitIdentity.name} ${gitIdentity.email}`)) {
    throw invalidArgument('A gitIdentity has no angle brackets or control characters.', 'Give a name and an email.');
  }
}

/** Archon's config as Coppice's settings, with Archon's default for submodules and its limits on `path`. */
export async function loadSettings(loadConfig: RepoConfigLoader, repo: string): Promise<Settings> {
  const hint = 'Mend the `worktree:` keys of .archon/config.yaml.';
  let settings: Settings;
  try {
    const config = await loadConfig(repo);
    settings = fromArchonKeys({ ...config, initSubmodules: config?.initSubmodules ?? true });
  } catch (cause) {
    throw new CoppiceError('INVALID_CONFIG', `Failed to load config: ${messageOf(cause)}`, { hint, cause });
  }
  const { path } = settings;
  if (path === undefined || !(isAbsolute(path) || path.startsWith('~') || !isInside(repo, resolve(repo, path))))
    return settings;
  const message = `worktree.path must be relative to the repo root and stay within the repo, and is ${printable(path)}.`;
  throw new CoppiceError('INVALID_CONFIG', message, { hint });
}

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
  if (await hasBranch(clone, branch)) {
    const message = `The branch ${printable(branch)} already exists, so it cannot start at ${printable(fromBranch)}.`;
    const hint = 'Pick another --branch, or leave out --from to continue it.';
    throw new CoppiceError('INVALID_BRANCH', message, { hint, branch });
  }
  return { options: { base, from: await findStart(source, fromBranch) } };
}
