import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import type { TargetFlags } from '../options/arguments.ts';
import { openCommandOutput } from '../output/command-output.ts';
import { note } from '../terminal/print.ts';

export const logs: CommandSpec<TargetFlags & { follow?: boolean }> = {
  name: 'logs',
  summary: 'show the output of a background run',
  description: 'Prints what a run that was started with --background has written, also after it has ended.',
  define: (command) =>
    command
      .argument('<branch>', "the run's branch")
      .option('-f, --follow', 'go on until the run ends; Ctrl-C leaves the run alone')
      .option('--run-id <id>', 'an earlier run on that branch'),
  examples: ['coppice logs fix/issue-123', 'coppice logs --follow fix/issue-123'],
  async handle({ provider, repo, json }, { runId, follow }, [target = '']) {
    const output = json ? undefined : openCommandOutput();
    const signal = AbortSignal.any([cancelOnInterrupt(), ...(output ? [output.closed] : [])]);
    try {
      const found = await provider.logs(target, { repo, runId, follow, signal, onOutput: output?.write });
      const print = (): void => {
        if (found.truncated) note('some of the older output is no longer in the log');
      };
      return { document: found, warnings: found.warnings, print };
    } catch (error) {
      // As in `coppice logs -f x | head`.
      if (output?.closed.aborted) return { document: {}, print: () => {} };
      throw error;
    }
  },
};
