import type { CreateOptions } from '@coppice/provider';
import type { Command } from 'commander';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { Invocation } from '../invocation/invocation.ts';
import { addRuntimeOptions, type RuntimeFlags, toRuntimeOptions } from './runtime.ts';

/** The flags of every command that starts a run. */
export type StartFlags = RuntimeFlags &
  Pick<CreateOptions, 'branch' | 'from' | 'base' | 'pr' | 'remote' | 'fetchTimeout' | 'replay' | 'wait'>;

export function addStartOptions(command: Command): Command {
  command
    .option('-b, --branch <name>', 'the branch to make or continue (default: coppice/<run id>)')
    .option('--from <ref>', 'start a new branch here, not at HEAD; turns replay off')
    .option('--base <branch>', 'fetch this branch (HEAD: the default one) and start there; turns replay off')
    .option('--pr <number>', 'fetch this pull or merge request and start there; turns replay off')
    .option('--remote <name>', 'fetch from this remote (default: the only one, or origin)')
    .option('--fetch-timeout <seconds>', 'give up on a remote that is silent this long (default: 30)')
    .option('--replay', 'bring your uncommitted work along, also with --from, --base or --pr')
    .option('--no-replay', 'leave your uncommitted work behind')
    .option('--wait <seconds>', 'queue this long if the branch is held');
  return addRuntimeOptions(command);
}

export function toCreateOptions(
  { repo, onProgress }: Invocation,
  { branch, from, base, pr, remote, fetchTimeout, replay, wait, ...flags }: StartFlags,
): CreateOptions {
  const rest = { ...toRuntimeOptions(flags, repo), onProgress, signal: cancelOnInterrupt() };
  return { repo, branch, from, base, pr, remote, fetchTimeout, replay, wait, ...rest };
}
