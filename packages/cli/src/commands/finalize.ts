import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { addTarget, type TargetFlags } from '../options/arguments.ts';
import { addDeliveryOptions, type DeliveryFlags, toFinalizeOptions } from '../options/delivery.ts';
import { printOutcome } from '../output/summaries.ts';

export const finalize: CommandSpec<TargetFlags & DeliveryFlags> = {
  name: 'finalize',
  summary: "commit a worktree's work to its branch and remove it",
  description:
    'Commits what is left in the worktree, removes it and keeps the branch. With --without-baseline or --push it also takes a branch that was delivered earlier.',
  define: (command) => addDeliveryOptions(addTarget(command)),
  examples: [
    'coppice finalize fix/issue-123',
    'coppice finalize "$path" --run-id "$id" --json',
    'coppice finalize fix/issue-123 --without-baseline --push origin',
  ],
  async handle(invocation, flags, [branchOrPath = '']) {
    const { provider, repo, onProgress } = invocation;
    const options = { ...toFinalizeOptions(flags), repo, runId: flags.runId, onProgress, signal: cancelOnInterrupt() };
    const outcome = await provider.finalize(branchOrPath, options);
    return { document: outcome, print: () => printOutcome(invocation, outcome) };
  },
};
