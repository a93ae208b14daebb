// How the agent's worktrees are named, found and held.
import { CoppiceError, hasCode, nameWithHash, printable, shellWord } from '@coppice/core';
import {
  findWorktree,
  needsSandbox,
  openSource,
  readRunEnvironment,
  type WorktreeInfo,
  withHomeLock,
} from '@coppice/provider/adapter';
import { readFlag } from './agent.ts';
import type { Call } from './event.ts';
import { offerVariables } from './shell.ts';
import { saveWarnings } from './warnings.ts';

const PREFIX = 'worktree-';

/** What the agent's runs are listed as. */
export const COMMAND = 'claude';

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
export function isAgents({ agent }: Call, { metadata }: Pick<WorktreeInfo, 'metadata'>): boolean {
  return metadata.claudeAgent === agent;
}

export function isHeldByAgent(call: Call, worktree: Pick<WorktreeInfo, 'holder' | 'metadata'>): boolean {
  return worktree.holder?.pid === call.pid && isAgents(call, worktree);
}

/** Whether the agent asked for the worktree. One that it was only started in is the user's, and must outlast it. */
export function wasAskedFor(call: Call, worktree: Pick<WorktreeInfo, 'metadata'>): boolean {
  return isAgents(call, worktree) && worktree.metadata.claudeAsked === true;
}

/** Gives the agent the branch's worktree, new or adopted, and returns its path. */
export function holdWorktree(call: Call, repo: string, branch: string, { asked = true } = {}): Promise<string> {
  const { context, provider } = call;
  return takeTurns(call, branch, async () => {
    const earlier = await provider.get(branch, { repo });
    const isHeld = earlier && isHeldByAgent(call, earlier) && (await provider.healthCheck(branch, { repo }));
    const { path, warnings } = isHeld ? { ...earlier, warnings: [] } : await startRun(call, repo, branch, asked);
    // Also if it was held already, since that hook may have been killed before this step.
    const found = await findWorktree(context, branch, repo);
    const environment = found && readRunEnvironment(found);
    if (environment) {
      offerVariables(call, path, environment);
      saveWarnings(environment.folder, warnings);
    }
    return path;
  });
}

async function startRun(
  { context, provider, pid, agent, signal }: Call,
  repo: string,
  branch: string,
  asked: boolean,
): Promise<{ path: string; warnings: readonly string[] }> {
  if (await needsSandbox(await openSource(context, repo), branch)) throw cannotConfine(branch);
  const owner = { ownerPid: pid, command: COMMAND, metadata: { claudeAgent: agent, claudeAsked: asked } };
  const options = { repo, branch, pr: findPullRequest(pid, branch), signal };
  return provider.create({ ...options, ...owner }).catch((error: unknown) => {
    throw hasCode(error, 'WORKTREE_HELD') && error instanceof CoppiceError ? withAgentsHint(error) : error;
  });
}

/** If two settings files name different copies of Coppice, Claude Code runs each hook twice at once. */
export function takeTurns<T>({ context, agent }: Call, branch: string, step: () => Promise<T>): Promise<T> {
  const name = nameWithHash('claude', `${agent} ${branch}`);
  return withHomeLock(context, { name, purpose: 'a hook of Claude Code', waitMs: Number.POSITIVE_INFINITY }, step);
}

/** For `--worktree '#12'`, or a pull request's URL, the event has only the name `pr-12`, which anyone may also type. */
function findPullRequest(pid: number, branch: string): number | undefined {
  const number = /(?:^#|^https?:.*\/pull\/)(\d+)/.exec(readFlag(pid, '--worktree', '-w') ?? '')?.[1];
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
