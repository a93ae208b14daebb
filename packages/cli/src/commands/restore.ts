import { count, shellWord } from '@coppice/core';
import type { Restored } from '@coppice/provider';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { listChanges } from '../output/summaries.ts';
import { note } from '../terminal/print.ts';

interface RestoreFlags {
  to?: string;
  runId?: string;
}

export const restore: CommandSpec<RestoreFlags> = {
  name: 'restore',
  summary: 'take a worktree back to a checkpoint',
  description:
    'Makes a checkpoint of what is there, and then puts back the commits and files of an earlier one. Ignored files and sidecars stay. It refuses a worktree in which another process is running.',
  define: (command) =>
    command
      .argument('<branch or path>', 'the worktree')
      .option('--to <checkpoint>', 'its number, label, id, ref or commit (default: the latest that differs)')
      .option('--run-id <id>', 'the run that holds it; needed after create --owner-pid'),
  examples: ['coppice restore fix/issue-123', 'coppice restore fix/issue-123 --to "tests pass"'],
  async handle({ provider, repo, onProgress }, { to, runId }, [name = '']) {
    const restored = await provider.restore(name, { repo, to, runId, onProgress, signal: cancelOnInterrupt() });
    return { document: restored, warnings: restored.warnings, print: () => printRestored(restored) };
  },
};

function printRestored({ branch, restored, saved, files }: Restored): void {
  const label = restored.label === null ? '' : ` (${restored.label})`;
  const stopped = restored.operation ? `, in the middle of git ${restored.operation}` : '';
  note(
    `restored ${branch} to checkpoint ${restored.number}${label}${stopped}: ${count(files.length, 'file')} changed`,
    [...listChanges(files), `Undo it: coppice restore ${shellWord(branch)} --to ${saved.number}`],
  );
}
