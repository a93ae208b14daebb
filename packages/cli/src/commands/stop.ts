import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import { addTarget, type TargetFlags } from '../options/arguments.ts';
import { printStopped } from '../output/summaries.ts';
import { note } from '../terminal/print.ts';

export const stop: CommandSpec<TargetFlags> = {
  name: 'stop',
  summary: 'end a run and deliver its work so far',
  description:
    "Sends SIGTERM to a background run's command, ends it if it is still there ten seconds later, and waits while the run delivers. Any other run is finalized.",
  define: addTarget,
  examples: ['coppice stop fix/issue-123'],
  async handle(invocation, { runId }, [target = '']) {
    const { provider, repo, onProgress } = invocation;
    const stopped = await provider.stop(target, { repo, runId, onProgress, signal: cancelOnInterrupt() });
    const print = async (): Promise<void> => {
      if (stopped.outcome ?? stopped.released) await printStopped(invocation, stopped);
      else note(`the run on ${stopped.branch} was cancelled before its command started`);
    };
    return { document: stopped, print };
  },
};
