// The events that take a worktree from the agent.
import { isAbsolute, parse } from 'node:path';
import { CoppiceError, hasCode, isPresent, printable, toCoppiceError } from '@coppice/core';
import { isInUse } from '@coppice/processes';
import { findWorktree, hasDependents, hasNoWork, readHolder, type WorktreeInfo } from '@coppice/provider/adapter';
import { listAgentProcesses } from './agent.ts';
import { type Answer, badEvent, type Call } from './event.ts';
import { type AgentWorktree, branchFor, COMMAND, findCurrent, isHeldByAgent, takeTurns, wasAskedFor } from './runs.ts';
import { hasVariables, withdrawVariables } from './shell.ts';

/** The process lives on after these, in a new session. */
const SWITCHES = ['clear', 'resume'];

/** Delivers the work to the branch, whatever Claude Code has told the user about losing it. */
export async function removeWorktree(call: Call): Promise<Answer> {
  const { context, provider, signal, event } = call;
  const path = event.worktree_path;
  if (!path || !isAbsolute(path)) throw badEvent('has no full path of a worktree');
  const root = leaveFolder(path);
  const found = await findWorktree(context, path, root);
  if (!found && !isPresent(path)) return {};
  if (!found) {
    throw new CoppiceError(
      'NOT_A_WORKTREE',
      `${printable(path)} is not a worktree of Coppice's, and was left as it is.`,
      {
        hint: 'Remove it with the program that made it, such as `git worktree remove`.',
        path,
      },
    );
  }
  const { clone, record } = found;
  return takeTurns(call, record.branch, async () => {
    const run = await provider.get(record.branch, { repo: clone.root });
    const holder = run?.holder;
    // A finalize by name would take the lease of a `coppice create`.
    if (holder && !isHeldByAgent(call, run)) {
      throw new CoppiceError(
        'WORKTREE_HELD',
        `${printable(path)} is held by run ${holder.runId} (${printable(holder.command)}), and was left as it is.`,
        {
          hint: 'Let that run end it. `coppice list` shows its holder.',
          path,
        },
      );
    }
    try {
      return {
        warnings: (await provider.finalize(record.branch, { repo: clone.root, runId: record.runId, signal })).warnings,
      };
    } catch (error) {
      if (hasCode(error, 'WORKTREE_MISSING', 'NOT_A_WORKTREE') && !isPresent(path)) return {};
      throw error;
    }
  });
}

/** Its worktree is only released, since the subagent may be sent another message, or another hook may make it go on. */
export async function stopSubagent(call: Call): Promise<Answer> {
  const worktree = await findCurrent(call);
  // A subagent that is not isolated works in its parent's worktree.
  if (worktree?.branch !== branchFor(`agent-${call.event.agent_id}`) || !isHeldByAgent(call, worktree)) return {};
  return { warnings: await takeTurns(call, worktree.branch, () => release(call, worktree)) };
}

/** Releases all of the agent's worktrees before it removes any, since Claude Code does not wait long. */
export async function endSession(call: Call): Promise<Answer> {
  if (SWITCHES.includes(call.event.reason ?? '') || !hasVariables(call)) return {};
  leaveFolder(call.cwd);
  return takeTurns(call, '', async () => {
    const worktrees = (await call.provider.list({ all: true })).filter(isRun);
    const failures: unknown[] = [];
    const warnings: string[] = [];
    const note = (error: unknown): undefined => void failures.push(error);
    for (const worktree of worktrees.filter((one) => isHeldByAgent(call, one)))
      warnings.push(...((await release(call, worktree).catch(note)) ?? []));
    withdrawVariables(call);
    // The newest first, since a subagent's worktree may have been made from its parent's.
    for (const worktree of worktrees.filter((one) => wasAskedFor(call, one)).reverse())
      await removeIfUnused(call, worktree).catch(note);
    if (failures.length > 0) throw toCoppiceError(failures[0]);
    return { warnings };
  });
}

async function release({ provider }: Call, { branch, repo, runId }: AgentWorktree): Promise<string[]> {
  return (await provider.release(branch, { repo, runId })).warnings;
}

async function removeIfUnused(call: Call, { branch, repo, runId, path }: AgentWorktree): Promise<void> {
  const found = await findWorktree(call.context, branch, repo);
  // An adoption starts a run with the same metadata, and the worktree is then the adopter's.
  if (found?.record.runId !== runId || found.record.command !== COMMAND || readHolder(found.clone, branch)) return;
  if (hasDependents(found) || !(await hasNoWork(found))) return;
  // An editor or a shell holds no lease.
  if (isInUse(path, listAgentProcesses(call.pid))) return;
  await call.provider.destroy(branch, { repo, runId, signal: call.signal });
}

function isRun(info: WorktreeInfo): info is WorktreeInfo & AgentWorktree {
  return info.branch !== null && info.runId !== null;
}

/** The hook may have been started in the folder that is about to go. Returns where it is now. */
function leaveFolder(path: string): string {
  const { root } = parse(path);
  process.chdir(root);
  return root;
}
