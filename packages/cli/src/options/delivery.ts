import type { FinalizeOptions } from '@coppice/provider';
import { type Command, Option } from 'commander';

/** The flags of every command that delivers a branch. */
export type DeliveryFlags = Pick<FinalizeOptions, 'message' | 'withoutBaseline' | 'push' | 'pushBaseline'>;

const OPTIONS = [
  ['-m, --message <text>', 'the message of the commit that takes what the run left uncommitted'],
  ['--without-baseline', "put the run's commits directly on your HEAD, if they do not need your uncommitted work"],
  ['--push [remote]', 'push the branch, never by force (default: the remote that you push to)'],
  ['--push-baseline', 'let --push publish your uncommitted work too'],
] as const;

export function addDeliveryOptions(command: Command): Command {
  for (const [flags, description] of OPTIONS) command.addOption(new Option(flags, description).conflicts('keep'));
  return command;
}

export function toFinalizeOptions({ message, withoutBaseline, push, pushBaseline }: DeliveryFlags): DeliveryFlags {
  return { message, withoutBaseline, push, pushBaseline };
}
