import type { CreateOptions } from '@coppice/provider';
import type { Command } from 'commander';
import { cancelOnInterrupt } from '../interrupts.ts';
import type { Invocation } from '../invocation.ts';

/** The flags of every command that starts a run. */
export interface StartFlags {
  branch?: string;
  from?: string;
  replay?: boolean;
  wait?: string;
}

export function addStartOptions(command: Command): Command {
  return command
    .option('-b, --branch <name>', 'the branch to make or continue (default: coppice/<run id>)')
    .option('--from <ref>', 'start a new branch here, not at HEAD; turns replay off')
    .option('--replay', 'bring your uncommitted work along, also with --from')
    .option('--no-replay', 'leave your uncommitted work behind')
    .option('--wait <seconds>', 'queue this long if the branch is held');
}

export function toCreateOptions(
  { repo, onProgress }: Invocation,
  { branch, from, replay, wait }: StartFlags,
): CreateOptions {
  return { repo, branch, from, replay, wait, onProgress, signal: cancelOnInterrupt() };
}
