import { invalidArgument } from '@coppice/core';
import { cancelOnInterrupt, leaveInterruptsToCommand } from '../invocation/interrupts.ts';
import type { CommandSpec } from '../invocation/invocation.ts';
import type { TargetFlags } from '../options/arguments.ts';
import { note } from '../terminal/print.ts';

export const exec: CommandSpec<TargetFlags & { timeout?: string }> = {
  name: 'exec',
  summary: 'run a command in an existing run, with its environment and in its sandbox',
  description:
    'Joins the latest run of a worktree, held or not, and neither holds nor ends it. Exits with the status of the command.',
  define: (command) =>
    command
      .usage('[options] <branch> [-- <command...>]')
      .argument('<branch>', 'a branch that has a worktree')
      .argument('[command...]', 'the program and its arguments, taken as they are (default: your shell)')
      .option('--run-id <id>', "fail unless this is the worktree's latest run")
      .option('--timeout <duration>', 'end the command after this long, and exit with 124'),
  examples: ['coppice exec fix/issue-123 -- npm test', 'coppice exec fix/issue-123'],
  async handle({ provider, repo, json }, { runId, timeout }, [target = '', ...words]) {
    const [file = chooseShell(), ...args] = words;
    const onStart = (): void => {
      leaveInterruptsToCommand();
      if (words.length === 0) note('this shell is in the run; `exit` leaves it, and the run goes on');
    };
    const options = { repo, runId, timeout, stdoutToStderr: json, reject: false, signal: cancelOnInterrupt(), onStart };
    const { exitCode, warnings = [] } = await provider.exec(target, file, args, { ...options, stdio: 'foreground' });
    return { document: { exitCode, warnings }, warnings, print: () => {}, status: exitCode };
  },
};

/** A script that forgot its command must not wait on a shell. */
function chooseShell(): string {
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw invalidArgument(
      'No command was given, and there is no terminal to open a shell on.',
      'Put it after --, as in `coppice exec fix/x -- npm test`.',
    );
  }
  return process.env.SHELL || (process.platform === 'win32' ? process.env.ComSpec || 'cmd.exe' : '/bin/sh');
}
