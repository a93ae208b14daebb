// How the agent's worktrees are named, found and held.
import { CoppiceError, hasCode, nameWithHash, printable, shellWord } from '@coppice/core';
import { readArguments } from '@coppice/processes';
import {
  findWorktree,
  needsSandbox,
  openSource,
  readHolder,
  readRunEnvironment,
  type WorktreeInfo,
  withHomeLock,
} from '@coppice/provider/adapter';
import type { Call } from './event.ts';
import { offerVariables } from './shell.ts';
import { saveWarnings } from './warnings.ts';

const PREFIX = 'worktree-';

export type AgentWorktree = Pick<WorktreeInfo, 'path' | 'repo' | 'holder' | 'metadata'> & {
  branch: string;
  runId: string;
};

/** As Claude Code names its own. With a slash, `a/b` could not be a branch beside `a`. */
export function branchFor(name: string): string {
  return PREFIX + name.replaceAll('/', '+');
}

/** The worktree that the agent is in, if it is of the kind that the hooks make. */
export async function findCurrent({ provider, cwd }: Call): Promise<AgentWorktree | undefined> {
  const run = await provider.whoami({ repo: cwd }).catch((error: unknown) => {
    if (!hasCode(error, 'NOT_A_WORKTREE')) throw error;
  });
  return run?.branch.startsWith(PREFIX) ? run : undefined;
}

/** Whether the worktree's latest run was started for this agent. It may have been released since. */
export function isAgents({ pid }: Call, { metadata }: Pick<WorktreeInfo, 'metadata'>): boolean {
  return metadata.claudePid === pid;
}

/** Gives the agent the branch's worktree, new or adopted, and returns its path. */
export function holdWorktree(call: Call, repo: string, branch: string): Promise<string> {
  const { context, provider, pid, signal } = call;
  return takeTurns(call, branch, async () => {
    const source = await openSource(context, repo);
    const isHeld = readHolder(source.clone, branch)?.pid === pid;
    if (isHeld && (await provider.healthCheck(branch, { repo }))) return provider.path(branch, { repo });
    if (await needsSandbox(source, branch)) throw cannotConfine(branch);

    const owner = { ownerPid: pid, command: 'claude', metadata: { claudePid: pid } };
    const options = { repo, branch, pr: findPullRequest(pid, branch), signal };
    const { path, warnings } = await provider.create({ ...options, ...owner }).catch((error: unknown) => {
      throw hasCode(error, 'WORKTREE_HELD') && error instanceof CoppiceError ? withAgentsHint(error) : error;
    });
    const found = await findWorktree(context, branch, repo);
    const environment = found && readRunEnvironment(found);
    if (environment) {
      offerVariables(call, path, environment);
      saveWarnings(environment.folder, warnings);
    }
    return path;
  });
}

/** If two settings files name different copies of Coppice, Claude Code runs each hook twice at once. */
export function takeTurns<T>({ context, pid }: Call, branch: string, step: () => Promise<T>): Promise<T> {
  const name = nameWithHash('claude', `${pid} ${branch}`);
  return withHomeLock(context, { name, purpose: 'a hook of Claude Code', waitMs: Number.POSITIVE_INFINITY }, step);
}

/** For `--worktree '#12'`, or a pull request's URL, the event has only the name `pr-12`, which anyone may also type. */
function findPullRequest(pid: number, branch: string): number | undefined {
  const words = readArguments(pid).flatMap((word) => (word.startsWith('--worktree=') ? word.split(/=(.*)/, 2) : word));
  const given = words.find((_word, at) => ['--worktree', '-w'].includes(words[at - 1] ?? ''));
  const number = /(?:^#|^https?:.*\/pull\/)(\d+)/.exec(given ?? '')?.[1];
  return number && branch === branchFor(`pr-${number}`) ? Number(number) : undefined;
}

/** The usual hint names flags that `claude` does not have. */
function withAgentsHint({ message, holder, branch = '' }: CoppiceError): CoppiceError {
  const release = `coppice release ${printable(shellWord(branch))} --run-id ${holder?.runId}`;
  const hint = `Use another name, or let that run end. \`${release}\` takes the worktree from it.`;
  return new CoppiceError('WORKTREE_HELD', message, { hint, branch, ...(holder && { holder }) });
}

function cannotConfine(branch: string): CoppiceError {
  const name = printable(shellWord(branch));
  return new CoppiceError(
    'SANDBOX_UNAVAILABLE',
    `A run on ${name} is to be sandboxed, and a hook cannot confine the agent that calls it.`,
    {
      hint: `Start it with \`coppice run --sandbox --branch ${name} -- claude\`.`,
      branch,
    },
  );
}
