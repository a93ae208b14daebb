// The events that give the agent a worktree, or bring it back to one.
import { type Holder, hasCode, isPresent, printable, shellWord, toCoppiceError } from '@coppice/core';
import { findWorktree, openSource } from '@coppice/provider/adapter';
import { checkOtherHooks } from '../settings/rivals.ts';
import { readFlag } from './agent.ts';
import { type Answer, badEvent, type Call } from './event.ts';
import {
  type AgentWorktree,
  branchFor,
  findCurrent,
  holdWorktree,
  isAgents,
  isHeldByAgent,
  wasAskedFor,
} from './runs.ts';
import { connectShell } from './shell.ts';
import { readSessionWorktree, type SessionWorktree } from './transcript.ts';
import { takeWarnings } from './warnings.ts';

export async function createWorktree(call: Call): Promise<Answer> {
  const { name } = call.event;
  if (!name) throw badEvent('names no worktree');
  // A rival may have come since `install`, or be in a project that `install --user` never saw.
  checkOtherHooks(await openSource(call.context, call.cwd));
  return { path: await holdWorktree(call, call.cwd, branchFor(name)) };
}

export async function startSession(call: Call): Promise<Answer> {
  connectShell(call);
  const current = await findCurrent(call);
  if (current?.holder && !isInsideRun(current) && isAnotherAgents(call, current))
    return { message: sharedWorktree(current.branch, current.holder) };
  const earlier = current ? undefined : await findEarlier(call);
  if (!earlier) return enter(call, current);
  if (earlier.isLeft) return { message: notIsolated(call, earlier) };
  if (!isPresent(earlier.worktreePath)) return makeAgain(call, earlier);
  return enter(call, await findCurrent({ ...call, cwd: earlier.worktreePath }), true);
}

/** A resumed session enters its worktree after SessionStart, with no event. This hook runs there, and can refuse. */
export async function submitPrompt(call: Call): Promise<Answer> {
  try {
    return await holdCurrent(call);
  } catch (error) {
    // After any other failure the agent goes on, since it may be asked to mend the cause.
    if (!hasCode(error, 'WORKTREE_HELD', 'SANDBOX_UNAVAILABLE')) throw error;
    return { refusal: toCoppiceError(error) };
  }
}

/** A subagent that has stopped starts again when it is sent a message. */
export async function startSubagent(call: Call): Promise<Answer> {
  return enter(call, await findCurrent(call));
}

async function holdCurrent(call: Call): Promise<Answer> {
  // The user may have ended the run from another terminal.
  const lost = isPresent(call.cwd) ? undefined : await readSessionWorktree(call.event);
  if (lost && !lost.isLeft && !isPresent(lost.worktreePath)) return makeAgain(call, lost);
  const worktree = await findCurrent(call);
  if (!worktree || isInsideRun(worktree)) return {};
  if (!isHeldByAgent(call, worktree)) {
    const session = await readSessionWorktree(call.event);
    const asked = session?.worktreePath === worktree.path && !session.isLeft;
    // An agent that was only started in another's folder, as a teammate is, does not ask for the worktree.
    if (worktree.holder && !asked) return {};
    await holdAgain(call, worktree, asked);
  }
  return { message: await takeWarnings(call, worktree.path) };
}

async function enter(call: Call, worktree: AgentWorktree | undefined, asked = false): Promise<Answer> {
  if (!worktree || isInsideRun(worktree)) return {};
  if (worktree.holder === null) await holdAgain(call, worktree, asked);
  else if (!isHeldByAgent(call, worktree)) return {};
  return { message: await takeWarnings(call, worktree.path) };
}

/** From the checkout that it was made from, whose settings count and whose changes are watched. */
async function holdAgain(call: Call, worktree: AgentWorktree, asked: boolean): Promise<void> {
  const { path, branch, repo } = worktree;
  const source = (await findWorktree(call.context, path, path))?.record.source;
  const from = source && isPresent(source) ? source : repo;
  await holdWorktree(call, from, branch, { asked: asked || wasAskedFor(call, worktree) });
}

/**
 * It went because it had no work, or was delivered. Without it the session would go on in the user's checkout.
 * Of resumed sessions only `-p` waits for this: an interactive one has given its worktree up by now, and told the user.
 */
async function makeAgain(call: Call, { originalCwd, worktreeName }: SessionWorktree): Promise<Answer> {
  const repo = isPresent(originalCwd) ? originalCwd : call.cwd;
  return { message: await takeWarnings(call, await holdWorktree(call, repo, branchFor(worktreeName))) };
}

/** The worktree of the session that this one continues. A fork never enters it, and has no word of it in its transcript. */
async function findEarlier({ event, pid }: Call): Promise<SessionWorktree | undefined> {
  if (event.source === 'resume') return readSessionWorktree(event);
  const origin = event.source === 'fork' && readFlag(pid, '--resume', '-r');
  const worktree = origin ? await readSessionWorktree(event, origin) : undefined;
  return worktree && { ...worktree, isLeft: true };
}

function isAnotherAgents(call: Call, worktree: AgentWorktree): boolean {
  return worktree.metadata.claudeAgent !== undefined && !isAgents(call, worktree);
}

function sharedWorktree(branch: string, { pid }: Holder): string {
  return `coppice: another agent (PID ${pid}) holds ${printable(branch)}, and may remove this folder when it ends. For a worktree of your own, use \`claude --worktree NAME\`.`;
}

function notIsolated({ cwd }: Call, { worktreeName }: SessionWorktree): string {
  const name = printable(shellWord(worktreeName));
  return `coppice: this session was in the worktree ${name}, and now works in ${printable(cwd)} itself. To go back, resume it with \`--worktree ${name}\`.`;
}

/** As under `coppice run` or `coppice exec`, or when one agent starts another. The run is then not this agent's to hold. */
function isInsideRun({ runId }: AgentWorktree): boolean {
  return process.env.COPPICE_RUN_ID === runId;
}
