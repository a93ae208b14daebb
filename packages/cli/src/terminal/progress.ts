import { printable } from '@coppice/core';
import type { Progress } from '@coppice/provider';
import { writeStderr } from './stderr.ts';

const QUIET_MS = 1000;
const ERASE_LINE = '\r\x1b[K';

let timer: NodeJS.Timeout | undefined;
let shown = false;

/** A wait, an install, setup, teardown and their output are always shown. Any other step shows on a terminal, after a second. */
export function showProgress({ step, message }: Progress): void {
  clearProgress();
  const isAnnounced = ['wait', 'install', 'setup', 'teardown', 'output'].includes(step);
  if (isAnnounced) writeStderr(`${step === 'output' ? ' ' : 'coppice:'} ${printable(message)}\n`);
  if (isAnnounced || !process.stderr.isTTY || process.env.TERM === 'dumb') return;
  const start = performance.now();
  timer = setInterval(() => {
    const line = `coppice: ${printable(message)}… ${Math.round((performance.now() - start) / 1000)}s`;
    process.stderr.write(ERASE_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    shown = true;
  }, QUIET_MS).unref();
}

export function clearProgress(): void {
  clearInterval(timer);
  if (shown) process.stderr.write(ERASE_LINE);
  shown = false;
}
