import { invalidArgument } from '@coppice/core';
import type { ExecResult } from '@coppice/provider';
import { note } from '../terminal/print.ts';

/** What `coppice run` starts when it is given no command. A script that forgot its command must not wait on a shell. */
export function shellEngine({ keep }: { keep?: boolean }) {
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw invalidArgument(
      'No command was given, and there is no terminal to open a shell on.',
      'Put it after --, as in `coppice run --branch fix/x -- npm test`.',
    );
  }
  const shell = process.env.SHELL || (process.platform === 'win32' ? process.env.ComSpec || 'cmd.exe' : '/bin/sh');
  return {
    command: shell,
    drive(_worktree: unknown, start: (words: string[]) => Promise<ExecResult>): Promise<ExecResult> {
      note(`this shell is in the worktree; \`exit\` ${keep ? 'ends the run' : 'delivers your work'}`);
      return start([shell]);
    },
  };
}
