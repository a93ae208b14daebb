import { attempt, type CoppiceError, invalidArgument } from '@coppice/core';
import type { Context, WorktreeProvider } from '@coppice/provider/adapter';
import * as z from 'zod/mini';

const text = z.optional(z.string());
const schema = z.object({
  hook_event_name: z.string(),
  cwd: text,
  transcript_path: text,
  /** Of WorktreeCreate. */
  name: text,
  /** Of WorktreeRemove. */
  worktree_path: text,
  /** Of SessionStart. */
  source: text,
  /** Of SessionEnd. */
  reason: text,
  /** Of SubagentStart and SubagentStop. */
  agent_id: text,
});

export type HookEvent = z.infer<typeof schema>;

/** One run of a hook. */
export interface Call {
  event: HookEvent;
  /** The agent's folder. */
  cwd: string;
  /** The agent's process. Its subagents have no other. */
  pid: number;
  /** Tells that process from every other. */
  agent: string;
  context: Context;
  provider: WorktreeProvider;
  signal: AbortSignal;
}

export interface Answer {
  /** The worktree for the agent to enter. */
  path?: string;
  /** For Claude Code to show to the user. */
  message?: string | undefined;
  /** Why the agent must not work on the prompt. */
  refusal?: CoppiceError;
  /** These reach only Claude Code's debug log. */
  warnings?: readonly string[];
}

export function parseEvent(input: string): HookEvent {
  const { data } = schema.safeParse(attempt(() => JSON.parse(input)));
  if (!data) throw badEvent('is not the JSON of an event');
  return data;
}

export function badEvent(why: string): CoppiceError {
  return invalidArgument(
    `The hook's input ${why}.`,
    'Claude Code runs this command. docs/agents.md names the version that was tried.',
  );
}
