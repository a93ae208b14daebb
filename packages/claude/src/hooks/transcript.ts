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

/** The worktree that a hook made for the session, unless the session has left it. */
export async function readSessionWorktree(event: HookEvent): Promise<z.infer<typeof binding> | undefined> {
  const file = event.transcript_path && findTranscript(event.transcript_path);
  if (!file) return undefined;
  let latest: z.infer<typeof entry> | undefined;
  for await (const line of createInterface({ input: createReadStream(file) })) {
    if (line.includes('"worktree-state"')) latest = entry.safeParse(attempt(() => JSON.parse(line))).data ?? latest;
  }
  return binding.safeParse(latest?.worktreeSession).data;
}

/** Transcripts are filed by the agent's folder. The event names the one for where it is now, not for where it was. */
function findTranscript(named: string): string | undefined {
  const projects = dirname(dirname(named));
  return [named, ...listFolder(projects).map((project) => join(projects, project, basename(named)))].find(isPresent);
}
