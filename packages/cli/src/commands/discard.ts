import { shellWord } from '@coppice/core';
import type { Removed } from '@coppice/provider';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { addTarget, type TargetFlags } from '../options/arguments.ts';
import { printRunReport } from '../output/summaries.ts';
import { note } from '../terminal/print.ts';

export const discard: CommandSpec<TargetFlags> = {
  name: 'discard',
  summary: 'drop a worktree or a delivered branch',
  description:
    'Removes the worktree, and its branch if that was made with it; or deletes a delivered branch. Any work is saved under refs/coppice/ first.',
  define: addTarget,
  examples: ['coppice discard fix/issue-123'],
  async handle({ provider, repo, onProgress }, { runId }, [branchOrPath = '']) {
    const removed = await provider.discard(branchOrPath, { repo, runId, onProgress, signal: cancelOnInterrupt() });
    return { document: removed, warnings: removed.warnings, print: () => printRemoved(removed) };
  },
};

function printRemoved({ branch, branchDeleted, endedProcesses }: Removed): void {
  printRunReport({ endedProcesses });
  note(`discarded ${shellWord(branch)}; the branch ${branchDeleted ? 'is deleted' : 'stays'}`);
}
