import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { wholeNumber } from '../options/arguments.ts';
import { describeInstalls } from '../output/installs.ts';
import { describeSpares } from '../output/summaries.ts';
import { printLines } from '../terminal/print.ts';

const parseCount = wholeNumber('--count', 'Give how many spares there should be.');

export const warm: CommandSpec<{ count?: number }> = {
  name: 'warm',
  summary: 'check out spares ahead of time, so that runs start at once',
  description:
    "Fills this clone's pool of spares, and runs the install if it is not cached. A create turns a spare into its worktree by changing only what differs.",
  define: (command) =>
    command.option('--count <number>', 'how many spares there should be (default: pool.size, which is 2)', parseCount),
  examples: ['coppice warm', 'coppice warm --count 1'],
  async handle({ provider, repo, onProgress }, { count }) {
    const warmed = await provider.warm({ repo, count, onProgress, signal: cancelOnInterrupt() });
    const print = (): void => printLines([describeSpares(warmed.spares), ...describeInstalls(warmed.installs)]);
    return { document: warmed, warnings: warmed.warnings, print };
  },
};
