import { errorFromJson } from '@coppice/core';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { printStopped } from '../output/summaries.ts';
import { note, printError } from '../terminal/print.ts';

export const wait: CommandSpec<object> = {
  name: 'wait',
  summary: 'wait until background runs have ended',
  description:
    'Waits for each run and says how it ended. Exits as `coppice run` would have; for several, with the first status that is not 0. Ctrl-C leaves the runs alone.',
  define: (command) => command.argument('<branch...>', 'the branches of runs that were started with --background'),
  examples: ['coppice wait fix/issue-123', 'coppice wait fix/a fix/b && coppice land fix/a fix/b'],
  async handle(invocation, _flags, targets) {
    const { provider, repo, onProgress } = invocation;
    onProgress({ step: 'running', message: 'Waiting' });
    const waited = await provider.wait(targets, { repo, signal: cancelOnInterrupt() });
    const print = async (): Promise<void> => {
      for (const run of waited.runs) {
        note(`run ${run.runId} on ${run.branch} ended with status ${run.exitCode}`);
        if (run.error) printError(errorFromJson(run.error), { json: false, verbose: false });
        await printStopped(invocation, run);
      }
    };
    return { document: waited, warnings: waited.warnings, print, status: waited.exitCode };
  },
};
