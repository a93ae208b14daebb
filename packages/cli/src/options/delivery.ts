import type { FinalizeOptions } from '@coppice/provider';
import { type Command, Option } from 'commander';

/** The flags of every command that delivers a branch. */
export type DeliveryFlags = Pick<
  FinalizeOptions,
  'message' | 'withoutBaseline' | 'push' | 'pushBaseline' | 'pushTimeout' | 'keepPublished'
>;

export const KEEP_PUBLISHED = ['--keep-published', 'leave a published run on its remote, for --take-over'] as const;

const OPTIONS = [
  ['-m, --message <text>', 'the message of the commit that takes what the run left uncommitted'],
  ['--without-baseline', "put the run's commits directly on your HEAD, if they do not need your uncommitted work"],
  ['--push [remote]', 'push the branch, never by force (default: the remote that you push to)'],
  ['--push-baseline', 'let --push, or a push from a sandbox, publish your uncommitted work too'],
  ['--push-timeout <seconds>', 'give up on a push that is silent this long (default: 120)'],
  KEEP_PUBLISHED,
] as const;

export function addDeliveryOptions(command: Command): Command {
  for (const [flags, description] of OPTIONS) command.addOption(new Option(flags, description).conflicts('keep'));
  return command;
}

export function toFinalizeOptions(flags: DeliveryFlags): DeliveryFlags {
  const { message, withoutBaseline, push, pushBaseline, pushTimeout, keepPublished } = flags;
  return { message, withoutBaseline, push, pushBaseline, pushTimeout, keepPublished };
}

/** What will become of the baseline, said while there is still time to stop the run. */
export function describeBaseline({ withoutBaseline, push, pushBaseline }: DeliveryFlags): string {
  if (withoutBaseline) return "It is taken out at the end, unless the run's work depends on it.";
  if (pushBaseline) return 'The push will publish it.';
  if (push) return '--push will refuse to publish it: see --without-baseline and --push-baseline.';
  return 'Pushing the branch would publish it; --no-replay leaves it behind.';
}
