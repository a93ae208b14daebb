import { printable } from '@coppice/core';
import type { CommandSpec } from '../invocation/invocation.ts';
import type { TargetFlags } from '../options/arguments.ts';
import { note } from '../terminal/print.ts';

export const renew: CommandSpec<TargetFlags & { ttl?: string }> = {
  name: 'renew',
  summary: 'hold a worktree that create made for longer',
  description:
    "Starts the run's --ttl again. That works after it has passed too, unless the worktree was taken or ended since.",
  define: (command) =>
    command
      .argument('<branch or path>', 'the worktree')
      .option('--ttl <duration>', 'hold it this long from now (default: as long as it was last given)')
      .option('--run-id <id>', "fail unless this is the worktree's latest run"),
  examples: ['coppice renew fix/issue-123', 'coppice renew fix/issue-123 --ttl 2h --run-id "$id"'],
  async handle({ provider, repo }, { runId, ttl }, [branchOrPath = '']) {
    const renewed = await provider.renew(branchOrPath, { repo, runId, ttl });
    const print = (): void => note(`${printable(renewed.branch)} is held until ${renewed.expiresAt}`);
    return { document: renewed, warnings: renewed.warnings, print };
  },
};
