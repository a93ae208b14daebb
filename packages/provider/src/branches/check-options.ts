import { invalidArgument } from '@coppice/core';
import { type Clone, type Context, type CreateOptions, type FinalizeOptions, openSource } from '@coppice/store';
import { openPushRemote, type PushOptions, type PushRemote } from './push.ts';

/**
 * Comes before the run is stopped, so that a mistake in the call ends nothing. Returns the remote to push to, and starts
 * a process only for that.
 */
export async function checkFinalizeOptions(
  clone: Clone,
  branch: string,
  options: PushOptions,
): Promise<PushRemote | undefined> {
  checkValues(options);
  return options.push ? openPushRemote(clone, branch, options) : undefined;
}

/** The same, before there is a run. */
export async function checkAhead(
  context: Context,
  options: PushOptions & Pick<CreateOptions, 'branch'>,
): Promise<void> {
  checkValues(options);
  const { push, repo = '.', branch } = options;
  if (push) await openPushRemote((await openSource(context, repo)).clone, branch, { ...options, repo });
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
