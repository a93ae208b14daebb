import { shellWord } from '@coppice/core';
import type { Discarded, Removed } from '@coppice/provider';
import { exitStatusOf } from '../invocation/exit-status.ts';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import type { TargetFlags } from '../options/arguments.ts';
import { KEEP_PUBLISHED } from '../options/delivery.ts';
import { printRunReport } from '../output/summaries.ts';
import { note, printError, printWarnings } from '../terminal/print.ts';

export const discard: CommandSpec<TargetFlags & { keepPublished?: boolean }> = {
  name: 'discard',
  summary: 'drop worktrees or delivered branches',
  description:
    'Removes the worktree, and its branch if that was made with it; or deletes a delivered branch. Any work is saved under refs/coppice/ first. Of several, one that fails does not stop the others.',
  define: (command) =>
    command
      .argument('<branch or path...>', 'the worktrees or delivered branches')
      .option('--run-id <id>', 'the run that holds it; needed if a process does')
      .option(...KEEP_PUBLISHED),
  examples: ['coppice discard fix/issue-123', 'coppice discard try-1 try-2 try-3'],
  async handle({ provider, repo, onProgress }, { runId, keepPublished }, targets) {
    const options = { repo, runId, keepPublished, onProgress, signal: cancelOnInterrupt() };
    if (targets.length === 1) {
      const removed = await provider.discard(targets[0] ?? '', options);
      return { document: removed, warnings: removed.warnings, print: () => printRemoved(removed) };
    }
    const result = await provider.discard(targets, options);
    const [failure] = result.failed;
    const status = failure ? exitStatusOf(failure.error) : 0;
    return { document: result, warnings: result.warnings, status, print: () => printEach(result) };
  },
};

function printEach({ discarded, failed }: Discarded): void {
  for (const removed of discarded) {
    printWarnings(removed.warnings);
    printRemoved(removed);
  }
  for (const { error } of failed) printError(error, { json: false, verbose: false });
  if (failed.length > 0) note(`not discarded: ${failed.map(({ target }) => shellWord(target)).join(' ')}`);
}

function printRemoved({ branch, branchDeleted, endedProcesses, sourceChanges }: Removed): void {
  printRunReport({ endedProcesses, sourceChanges });
  note(`discarded ${shellWord(branch)}; the branch ${branchDeleted ? 'is deleted' : 'stays'}`);
}
