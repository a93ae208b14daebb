// nohup makes a program ignore SIGHUP, but Node resets that as it starts and keeps no note of it. So it is inferred.
import { closeSync, fstatSync, openSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { isatty } from 'node:tty';
import { ignoreCodes } from '@coppice/core';
import { hasHangupIgnored, STARTED_IGNORING_HANGUP } from '@coppice/processes';

let answer: boolean | undefined;

/** Whether this process is meant to outlive its terminal. The first call must come before that has closed. */
export function ignoresHangup(): boolean {
  answer ??= process.platform !== 'win32' && seemsUnderNohup();
  return answer;
}

export function canOpenTerminal(): boolean {
  const noTerminal = ['ENXIO', 'ENODEV', 'ENOENT', 'EIO', 'EACCES', 'EPERM', 'EBUSY', 'ENOTSUP'] as const;
  const terminal = ignoreCodes(noTerminal, () => openSync('/dev/tty', 'r'));
  if (terminal !== undefined) closeSync(terminal);
  return terminal !== undefined;
}

function seemsUnderNohup(): boolean {
  // nohup never leaves output on a terminal.
  if (isatty(1) || isatty(2)) return false;
  // bash and zsh name the program that they started.
  if (basename(process.env._ ?? '') === 'nohup') return true;
  // Bun leaves the signal ignored, and so does a script that is itself under nohup.
  if (STARTED_IGNORING_HANGUP || hasHangupIgnored(process.ppid)) return true;
  // Any other way of starting it from a terminal shows only in the redirections.
  const [input, output] = [0, 1].map((descriptor) => ignoreCodes(['EBADF'], () => fstatSync(descriptor)));
  const nullDevice = statSync('/dev/null', { throwIfNoEntry: false })?.rdev ?? -1;
  return input?.rdev === nullDevice && (output?.rdev === nullDevice || output?.isFile() === true) && canOpenTerminal();
}
