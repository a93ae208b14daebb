import { createHash } from 'node:crypto';
import { isAbsolute, resolve } from 'node:path';
import { CoppiceError, invalidArgument, isInside, messageOf, printable } from '@coppice/core';
import type { Settings } from '@coppice/provider';
import { fromArchonKeys } from '@coppice/provider/adapter';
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
  throw new CoppiceError(
    'INVALID_CONFIG',
    `worktree.path must be relative to the repo root and stay within the repo, and is ${printable(path)}.`,
    { hint },
  );
}
