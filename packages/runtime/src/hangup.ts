// nohup makes a program ignore SIGHUP, but Node resets that as it starts and keeps no note of it. So it is inferred.
import { closeSync, fstatSync, openSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { isatty } from 'node:tty';
import { attempt } from '@coppice/core';
import { hasHangupIgnored, STARTED_IGNORING_HANGUP } from '@coppice/processes';

let answer: boolean | undefined;

/** Whether this process is meant to outlive its terminal. The first call must come before that has closed. */
export function ignoresHangup(): boolean {
  answer ??= process.platform !== 'win32' && seemsUnderNohup();
  return answer;
}

export function canOpenTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}

function seemsUnderNohup(): boolean {
  // nohup never leaves output on a terminal.
  if (isatty(1) || isatty(2)) return false;
  // bash and zsh name the program that they started.
  if (basename(process.env._ ?? '') === 'nohup') return true;
  // Bun leaves the signal ignored, and so does a script that is itself under nohup.
  if (STARTED_IGNORING_HANGUP || hasHangupIgnored(process.ppid)) return true;
  // Any other way of starting it from a terminal shows only in the redirections.
  return isNullDevice(0) && (isNullDevice(1) || isFile(1)) && canOpenTerminal();
}

function isNullDevice(descriptor: number): boolean {
  return attempt(() => fstatSync(descriptor).rdev === statSync('/dev/null').rdev) === true;
}

function isFile(descriptor: number): boolean {
  return attempt(() => fstatSync(descriptor).isFile()) === true;
}
