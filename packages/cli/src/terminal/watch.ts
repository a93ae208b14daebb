import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '@coppice/core';
import { hasColor, type Line, renderLine } from './style.ts';

const ENTER_SCREEN = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE_SCREEN = '\x1b[?7h\x1b[?25h\x1b[?1049l';
const TO_TOP = '\x1b[H';
const ERASE_LINE = '\x1b[K';
const ERASE_BELOW = '\x1b[J';
const SHORTEST_PAUSE_MS = 1000;

export function canRedraw(): boolean {
  return Boolean(process.stdout.isTTY) && process.env.TERM !== 'dumb';
}

/** Keeps what `read` returns on a screen of its own until `signal` aborts. Returns the last value that it showed. */
export async function watch<T>(
  read: () => Promise<T>,
  describe: (value: T) => Line[],
  signal: AbortSignal,
): Promise<T> {
  let started = performance.now();
  let value = await read();
  const draw = (): void => drawScreen(describe(value));
  process.stdout.write(ENTER_SCREEN);
  process.stdout.on('resize', draw);
  try {
    for (;;) {
      draw();
      // The runs need the machine more, so at most a third of the time goes to reading.
      await sleep(Math.max(SHORTEST_PAUSE_MS, 2 * (performance.now() - started)), undefined, { signal });
      started = performance.now();
      value = await read();
    }
  } catch (error) {
    if (hasCode(error, 'CANCELLED', 'ABORT_ERR')) return value;
    throw error;
  } finally {
    process.stdout.off('resize', draw);
    process.stdout.write(LEAVE_SCREEN);
  }
}

function drawScreen(lines: readonly Line[]): void {
  const room = Math.max((process.stdout.rows || 24) - 2, 1);
  const hidden = lines.length > room ? `${lines.length - room} more lines do not fit. ` : '';
  const footer = [
    { text: `${hidden}As of ${new Date().toTimeString().slice(0, 8)}. Ctrl-C ends.`, style: 'dim' },
  ] as const;
  const shown = [...lines.slice(0, room), '', footer].map(
    (line) => ERASE_LINE + renderLine(line, hasColor(process.stdout)),
  );
  process.stdout.write(TO_TOP + shown.join('\n') + ERASE_BELOW);
}
