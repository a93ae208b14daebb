import { count } from '@coppice/core';
import type { Applied } from '@coppice/provider';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { listChanges } from '../output/summaries.ts';
import { note, shortPath } from '../terminal/print.ts';

export const apply: CommandSpec<object> = {
  name: 'apply',
  summary: "bring a run's work into your working tree",
  description:
    'Merges what `coppice diff` shows into your files, and keeps your own edits. Your index and HEAD stay as they are. On a conflict it changes nothing and names the files.',
  define: (command) => command.argument('<branch>', 'a delivered branch, or one that has a worktree'),
  examples: ['coppice apply fix/issue-123'],
  async handle({ provider, repo, onProgress }, _flags, [branchOrPath = '']) {
    const applied = await provider.apply(branchOrPath, { repo, onProgress, signal: cancelOnInterrupt() });
    return { document: applied, warnings: applied.warnings, print: () => printApplied(applied) };
  },
};

function printApplied({ branch, path, files, submodules }: Applied): void {
  if (files.length > 0) {
    note(`applied ${branch} to ${shortPath(path)}: ${count(files.length, 'file')} changed`, [
      ...listChanges(files),
      'Nothing was staged or committed.',
    ]);
  } else {
    note(`nothing to apply: ${branch} has no ${submodules.length > 0 ? 'other ' : ''}work that your files lack`);
  }
}
