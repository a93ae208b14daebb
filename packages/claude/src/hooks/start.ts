// The events that give the agent a worktree, or bring it back to one.
import { hasCode, isPresent, toCoppiceError } from '@coppice/core';
import { findWorktree } from '@coppice/provider/adapter';
import { type Answer, badEvent, type Call } from './event.ts';
import { type AgentWorktree, branchFor, findCurrent, holdWorktree } from './runs.ts';
import { connectShell } from './shell.ts';
import { readSessionWorktree } from './transcript.ts';
import { takeWarnings } from './warnings.ts';

export async function createWorktree(call: Call): Promise<Answer> {
  const { name } = call.event;
  if (!name) throw badEvent('names no worktree');
  return { path: await holdWorktree(call, call.cwd, branchFor(name)) };
}

export async function startSession(call: Call): Promise<Answer> {
  connectShell(call);
  const current = await findCurrent(call);
  const earlier = !current && call.event.source === 'resume' && (await readSessionWorktree(call.event));
  if (!earlier) return enter(call, current);
  if (isPresent(earlier.worktreePath)) return enter(call, await findCurrent({ ...call, cwd: earlier.worktreePath }));
  // It went because it had no work, or was landed. Without it the session would go on in the user's checkout.
  // Only `-p` waits for this: an interactive session has given its worktree up by now, and told the user.
  const repo = isPresent(earlier.originalCwd) ? earlier.originalCwd : call.cwd;
  return { message: await takeWarnings(call, await holdWorktree(call, repo, branchFor(earlier.worktreeName))) };
}

/** A resumed session enters its worktree after SessionStart, with no event. This hook runs there, and can refuse. */
export async function submitPrompt(call: Call): Promise<Answer> {
  const worktree = await findCurrent(call);
  if (!worktree || isInsideRun(worktree)) return {};
  // An agent that was only started in another's folder, as a teammate is, does not ask for the worktree.
  const isContested = worktree.holder !== null && worktree.holder.pid !== call.pid;
  if (isContested && (await readSessionWorktree(call.event))?.worktreePath !== worktree.path) return {};
  try {
    if (worktree.holder?.pid !== call.pid) await holdAgain(call, worktree);
  } catch (error) {
    // After any other failure the agent goes on, since it may be asked to mend the cause.
    if (!hasCode(error, 'WORKTREE_HELD', 'SANDBOX_UNAVAILABLE')) throw error;
    return { refusal: toCoppiceError(error) };
  }
  return { message: await takeWarnings(call, worktree.path) };
}

/** A subagent that has stopped starts again when it is sent a message. */
export async function startSubagent(call: Call): Promise<Answer> {
  return enter(call, await findCurrent(call));
}

async function enter(call: Call, worktree: AgentWorktree | undefined): Promise<Answer> {
  if (!worktree || isInsideRun(worktree)) return {};
  if (worktree.holder === null) await holdAgain(call, worktree);
  else if (worktree.holder.pid !== call.pid) return {};
  return { message: await takeWarnings(call, worktree.path) };
}

/** From the checkout that it was made from, whose settings count and whose changes are watched. */
async function holdAgain(call: Call, { path, branch, repo }: AgentWorktree): Promise<void> {
  const source = (await findWorktree(call.context, path, path))?.record.source;
  await holdWorktree(call, source && isPresent(source) ? source : repo, branch);
}

/** As under `coppice run` or `coppice exec`, or when one agent starts another. The run is then not this agent's to hold. */
function isInsideRun({ runId }: AgentWorktree): boolean {
  return process.env.COPPICE_RUN_ID === runId;
}
