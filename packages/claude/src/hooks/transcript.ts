// No event says which worktree a resumed session belongs to. Its transcript does, in a form that Claude Code does not
// document, so a line that is not understood counts as no worktree.
import { createReadStream } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { attempt, isPresent, listFolder } from '@coppice/core';
import * as z from 'zod/mini';
import type { HookEvent } from './event.ts';

const binding = z.object({
  worktreeName: z.string(),
  worktreePath: z.string(),
  originalCwd: z.string(),
  hookBased: z.literal(true),
});
const entry = z.object({ type: z.literal('worktree-state'), worktreeSession: z.unknown() });

export interface SessionWorktree extends z.infer<typeof binding> {
  /** As after "Keep worktree". Claude Code then does not go back to it. */
  isLeft: boolean;
}

/** The last worktree that a hook made for the event's session, or for the session with this ID. */
export async function readSessionWorktree(event: HookEvent, id?: string): Promise<SessionWorktree | undefined> {
  const named = event.transcript_path;
  const file = named && findTranscript(id ? join(dirname(named), `${basename(id)}.jsonl`) : named);
  if (!file) return undefined;
  let latest: SessionWorktree | undefined;
  for await (const line of createInterface({ input: createReadStream(file) })) {
    const state = line.includes('"worktree-state"') && entry.safeParse(attempt(() => JSON.parse(line))).data;
    if (!state) continue;
    const entered = binding.safeParse(state.worktreeSession).data;
    latest = entered ? { ...entered, isLeft: false } : latest && { ...latest, isLeft: true };
  }
  return latest;
}

/** Transcripts are filed by the agent's folder. The event names the one for where it is now, not for where it was. */
function findTranscript(named: string): string | undefined {
  const projects = dirname(dirname(named));
  return [named, ...listFolder(projects).map((project) => join(projects, project, basename(named)))].find(isPresent);
}
