// Claude Code shows nothing that WorktreeCreate prints, so a create's warnings wait for the next hook that can show them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { printable, readIfPresent, removeFile } from '@coppice/core';
import { findWorktree, readRunEnvironment } from '@coppice/provider/adapter';
import type { Call } from './event.ts';

const FILE = 'claude-warnings.txt';

export function saveWarnings(runFolder: string, warnings: readonly string[]): void {
  if (warnings.length === 0) return;
  writeFileSync(join(runFolder, FILE), warnings.map((warning) => `coppice: ${printable(warning)}`).join('\n'));
}

/** Each is returned once. */
export async function takeWarnings({ context }: Call, worktree: string): Promise<string | undefined> {
  const found = await findWorktree(context, worktree, worktree);
  const folder = found && readRunEnvironment(found)?.folder;
  const text = folder && readIfPresent(join(folder, FILE));
  if (folder && text) removeFile(join(folder, FILE));
  return text;
}
