import { invalidArgument } from '@coppice/core';

/** What `coppice run` starts when it is given no command. A script that forgot its command must not wait on a shell. */
export function interactiveShell(): string[] {
  if (process.stdin.isTTY && process.stderr.isTTY) {
    return [process.env.SHELL || (process.platform === 'win32' ? process.env.ComSpec || 'cmd.exe' : '/bin/sh')];
  }
  throw invalidArgument(
    'No command was given, and there is no terminal to open a shell on.',
    'Put it after --, as in `coppice run --branch fix/x -- npm test`.',
  );
}
