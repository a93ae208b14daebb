import { invalidArgument } from '@coppice/core';

/** The user's shell, for a call that was given no command. A script that forgot its command must not wait on one. */
export function findShell(example: string): string {
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw invalidArgument(
      'No command was given, and there is no terminal to open a shell on.',
      `Put it after --, as in \`${example}\`.`,
    );
  }
  return process.env.SHELL || (process.platform === 'win32' ? process.env.ComSpec || 'cmd.exe' : '/bin/sh');
}
