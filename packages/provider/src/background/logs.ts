import { setImmediate } from 'node:timers/promises';
import { printable, throwIfAborted } from '@coppice/core';
import type { Context, Logs, LogsOptions } from '@coppice/store';
import { LogReader, MOST_BYTES } from './log-files.ts';
import { isSuperseded, pause, refresh, requireBackgroundRun } from './runs.ts';

export async function readLogs(context: Context, name: string, options: LogsOptions): Promise<Logs> {
  const { follow, onOutput, signal } = options;
  const run = await requireBackgroundRun(context, name, options);
  const { branch, runId } = run.record;
  const isOutdated = options.runId === undefined && isSuperseded(run);
  const outdated = `This is the log of run ${runId}. A later run on ${printable(branch)} was not in the background, and has none.`;
  // What is collected in memory is read at the end, so that it is no more than the log holds.
  while (follow && !onOutput && refresh(run)) await pause(signal);

  const collected: Uint8Array[] = [];
  const take = onOutput ?? ((bytes: Uint8Array) => collected.push(bytes));
  const reader = new LogReader(run.folder);
  try {
    for (;;) {
      const running = refresh(run);
      // Without `follow`, a command that writes as fast as this reads must not keep it going.
      for (let left = follow ? Number.POSITIVE_INFINITY : MOST_BYTES; left > 0; ) {
        throwIfAborted(signal);
        const bytes = reader.read();
        if (bytes.length === 0) break;
        left -= bytes.length;
        await take(bytes);
        // Writes to a terminal or a file never wait, so without this no interrupt would be noticed during a flood.
        await setImmediate();
      }
      if (!follow || !running) {
        const output = Buffer.concat(collected).toString();
        return { branch, runId, running, output, truncated: reader.hasSkipped, warnings: isOutdated ? [outdated] : [] };
      }
      await pause(signal);
    }
  } finally {
    reader.close();
  }
}
