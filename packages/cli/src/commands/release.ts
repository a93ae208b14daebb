import type { CommandSpec } from '../invocation/invocation.ts';
import { addTarget, type TargetFlags } from '../options/arguments.ts';
import { printReleased } from '../output/summaries.ts';

export const release: CommandSpec<TargetFlags> = {
  name: 'release',
  summary: 'stop holding a worktree and keep it for a later run',
  description: 'Gives up the lease. The worktree stays as it is, and the next run on its branch adopts it.',
  define: addTarget,
  examples: ['coppice release fix/issue-123'],
  async handle({ provider, repo }, { runId }, [branchOrPath = '']) {
    const released = await provider.release(branchOrPath, { repo, runId });
    return { document: released, print: () => printReleased(released) };
  },
};
