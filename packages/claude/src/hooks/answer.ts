// Claude Code starts a new process for each event, so a run is held by the agent's PID and nothing is kept in memory.
import { createContext, WorktreeProvider } from '@coppice/provider/adapter';
import { identifyAgent } from './agent.ts';
import { endSession, removeWorktree, stopSubagent } from './end.ts';
import { type Answer, type Call, parseEvent } from './event.ts';
import { createWorktree, startSession, startSubagent, submitPrompt } from './start.ts';

const HANDLERS = new Map<string, (call: Call) => Promise<Answer>>([
  ['WorktreeCreate', createWorktree],
  ['WorktreeRemove', removeWorktree],
  ['SessionStart', startSession],
  ['UserPromptSubmit', submitPrompt],
  ['SubagentStart', startSubagent],
  ['SubagentStop', stopSubagent],
  ['SessionEnd', endSession],
]);

/** `input` is what Claude Code wrote to the hook's stdin. */
export async function answerHook(input: string, signal: AbortSignal): Promise<Answer> {
  const event = parseEvent(input);
  const handle = HANDLERS.get(event.hook_event_name);
  // In a sandbox no run can be started or ended. Only an event that asks for that is to fail.
  if (!handle || (process.env.COPPICE_SANDBOXED && !event.hook_event_name.startsWith('Worktree'))) return {};
  // The hook's shell replaces itself with this process, so the agent is also its parent.
  const pid = Number(process.env.CLAUDE_PID) || process.ppid;
  const cwd = event.cwd ?? process.cwd();
  const agent = identifyAgent(pid);
  return handle({ event, cwd, pid, agent, context: createContext({}), provider: new WorktreeProvider(), signal });
}
