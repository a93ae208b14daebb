import { cancelOnInterrupt } from '../interrupts.ts';
import type { CommandSpec } from '../invocation.ts';
import { addTarget, type TargetFlags } from '../options/target.ts';
import { reportOutcome } from '../output/outcome-report.ts';

export const finalize: CommandSpec<TargetFlags> = {
  define: (program) =>
    addTarget(program.command('finalize'))
      .summary("commit a worktree's work to its branch and remove it")
      .description('Commits what is left in the worktree, removes it and keeps the branch.'),
  examples: ['coppice finalize fix/issue-123', 'coppice finalize "$path" --run-id "$id" --json'],
  async handle(invocation, { runId }, [target = '']) {
    const { provider, repo, onProgress } = invocation;
    return reportOutcome(
      invocation,
      await provider.finalize(target, { repo, runId, onProgress, signal: cancelOnInterrupt() }),
    );
  },
};
