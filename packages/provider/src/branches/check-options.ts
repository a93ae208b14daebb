import { invalidArgument } from '@coppice/core';
import { type Clone, type Context, type CreateOptions, type FinalizeOptions, openSource } from '@coppice/store';
import { openPushRemote } from './push.ts';

/** Comes before the run is stopped, so that a mistake in the call ends nothing. Starts a process only for `push`. */
export async function checkFinalizeOptions(clone: Clone, branch: string, options: FinalizeOptions): Promise<void> {
  checkValues(options);
  if (options.push) await openPushRemote(clone, branch, options);
}

/** The same, before there is a run. */
export async function checkAhead(
  context: Context,
  options: FinalizeOptions & Pick<CreateOptions, 'repo' | 'branch'>,
): Promise<void> {
  checkValues(options);
  if (options.push) await openPushRemote((await openSource(context, options.repo)).clone, options.branch, options);
}

function checkValues({ message, exitCode, push, pushBaseline, pushTimeout }: FinalizeOptions): void {
  if (message !== undefined && (typeof message !== 'string' || message.trim() === '' || message.includes('\0'))) {
    throw invalidArgument('A commit message must be text that is not empty.', 'Give one, or leave the option out.');
  }
  if (exitCode !== undefined && !Number.isInteger(exitCode)) {
    throw invalidArgument('exitCode must be a whole number.', "Give the command's status, or leave the option out.");
  }
  if (push === '') throw invalidArgument("A remote's name cannot be empty.", 'Name one, or give --push no value.');
  if (!push && (pushBaseline || pushTimeout !== undefined)) {
    throw invalidArgument('--push-baseline and --push-timeout are for a push.', 'Add --push, or leave them out.');
  }
}
