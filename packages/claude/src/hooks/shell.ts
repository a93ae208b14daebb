// Gets a run's variables into the agent's shell. Claude Code takes a script for that only as a session starts, and runs it
// before every command of the agent and of its subagents. Worktrees come and go later, so there are three scripts:
//   1. The session's reads the agent's.
//   2. The agent's has a line for each of its worktrees, which reads that run's if the command starts in the worktree.
//   3. The run's sets the variables. They may be secrets, so it is in the run's private folder, and goes with that.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isPresent, listFolder, readIfPresent, removeFile } from '@coppice/core';
import type { RunEnvironment } from '@coppice/provider/adapter';
import { describeAgent, hasEnded } from './agent.ts';
import type { Call } from './event.ts';

/** The shell keeps its own PWD, and the locks are those of the hook's process. */
const LEFT_OUT = ['PWD', 'COPPICE_LOCKS'];

export function connectShell(call: Call): void {
  const file = process.env.CLAUDE_ENV_FILE;
  // Another hook's last line may lack its end.
  if (file) appendFileSync(file, `\n${readIfThere(agentScript(call))}\n`);
}

export function offerVariables(call: Call, worktree: string, { variables, folder }: RunEnvironment): void {
  const script = join(folder, `claude-${call.agent}.sh`);
  const lines = Object.entries(variables)
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name) && !LEFT_OUT.includes(name))
    .map(([name, value]) => `export ${name}=${name === 'PATH' ? quotePath(value) : quote(value)}\n`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(script, lines.join(''), { mode: 0o600 });
  const index = agentScript(call);
  mkdirSync(dirname(index), { recursive: true, mode: 0o700 });
  const line = `case "$PWD/" in ${quote(`${worktree}/`)}*) ${readIfThere(script)} ;; esac`;
  // Subagents start side by side, and appending needs no lock. The comment tells other agents whose script this is.
  appendFileSync(index, `# ${describeAgent(call.pid)}\n${line}\n`, { mode: 0o600 });
}

/** Whether the agent was ever given a worktree. */
export function hasVariables(call: Call): boolean {
  return isPresent(agentScript(call));
}

/** Also deletes the scripts of agents that were killed. */
export function withdrawVariables(call: Call): void {
  const own = agentScript(call);
  removeFile(own);
  for (const name of listFolder(dirname(own))) {
    const script = join(dirname(own), name);
    const owner = /^# (.*)/.exec(readIfPresent(script) ?? '')?.[1];
    if (owner && hasEnded(owner)) removeFile(script);
  }
}

function agentScript({ context, agent }: Call): string {
  return join(context.home, 'claude', `${agent}.sh`);
}

function readIfThere(script: string): string {
  return `if [ -r ${quote(script)} ]; then . ${quote(script)}; fi`;
}

/** The agent's shell has a longer PATH than its hooks, so only what the run adds is set. */
function quotePath(value: string): string {
  const parts = process.env.PATH ? value.split(process.env.PATH) : [value];
  return parts.length === 2 ? parts.map(quote).join('"$PATH"') : quote(value);
}

/** Always quotes, since zsh expands a bare `=` in an assignment. */
function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
