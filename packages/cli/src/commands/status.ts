import { invalidArgument } from '@coppice/core';
import type { Status } from '@coppice/provider';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { printLines } from '../terminal/print.ts';
import type { Line } from '../terminal/style.ts';
import { canRedraw, watch } from '../terminal/watch.ts';

export const status: CommandSpec<{ task?: string; watch?: boolean }> = {
  name: 'status',
  summary: 'show live and finished runs, and which would conflict',
  description:
    'Shows each run with its files, how far it is behind its target, and whether it would conflict with that or with another run. Uncommitted work counts. Changes nothing.',
  define: (command) =>
    command
      .option('--task <key>', 'show only the runs of this task')
      .option('--watch', 'keep it fresh on a terminal, until Ctrl-C'),
  examples: ['coppice status', 'coppice status --watch', 'coppice status --task login --json'],
  async handle({ provider, repo, json }, flags) {
    const { task } = flags;
    if (flags.watch && (json || !canRedraw())) {
      const cause = json ? '--json prints one document' : 'there is no terminal to draw on';
      throw invalidArgument(
        `--watch cannot be used, because ${cause}.`,
        'Leave it out, and call `coppice status` again as needed.',
      );
    }
    const signal = cancelOnInterrupt();
    const read = (): Promise<Status> => provider.status({ repo, task, signal });
    const loadOutput = () => import('../output/status.ts');
    const keepFresh = async (): Promise<Status> => {
      const { describeStatus } = await loadOutput();
      const describe = ({ runs, warnings }: Status): Line[] => [...warnings, ...describeStatus(runs, task)];
      return watch(read, describe, signal);
    };
    const found = await (flags.watch ? keepFresh() : read());
    const print = async (): Promise<void> => printLines((await loadOutput()).describeStatus(found.runs, task));
    return { document: found, warnings: found.warnings, print };
  },
};
