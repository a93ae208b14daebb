import { resolve } from 'node:path';
import { invalidArgument } from '@coppice/core';
import type { CreateOptions, RuntimeOptions } from '@coppice/provider';
import { type Command, Option } from 'commander';
import { cancelOnInterrupt } from '../invocation/interrupts.ts';
import type { Invocation } from '../invocation/invocation.ts';
import { collect } from './arguments.ts';

/** The flags of every command that starts a run. */
export type StartFlags = RuntimeFlags &
  Pick<
    CreateOptions,
    | 'branch'
    | 'from'
    | 'base'
    | 'pr'
    | 'remote'
    | 'fetchTimeout'
    | 'replay'
    | 'freshInstall'
    | 'wait'
    | 'ifExists'
    | 'pull'
    | 'fork'
    | 'takeOver'
    | 'checkpointEvery'
    | 'checkpointPush'
  >;

export function addStartOptions(command: Command): Command {
  return command
    .option('-b, --branch <name>', 'the branch to make or continue (default: coppice/<run id>)')
    .option('--from <ref>', 'start a new branch here, not at HEAD; turns replay off')
    .option('--base <branch>', 'fetch this branch (HEAD: the default one) and start there; turns replay off')
    .option('--pr <number>', 'fetch this pull or merge request and start there; turns replay off')
    .option('--fork <branch>', "start a new branch with this run's work so far, or with a checkpoint (BRANCH:NUMBER)")
    .option(
      '--take-over <remote>',
      'continue the run that `checkpoint --push` published there, and fence its old holder',
    )
    .option('--pull', "fetch the branch itself: continue the remote's, or fast-forward yours")
    .addOption(
      new Option(
        '--if-exists <action>',
        'for a branch that exists; fresh saves its work and starts again (default: continue)',
      ).choices(['continue', 'fail', 'fresh']),
    )
    .option('--remote <name>', 'fetch from this remote (default: the only one, or origin)')
    .option('--fetch-timeout <seconds>', 'give up on a remote that is silent this long (default: 30)')
    .option('--replay', 'bring your uncommitted work along, also with --from, --base or --pr')
    .option('--no-replay', 'leave your uncommitted work behind')
    .option('--fresh-install', 'run the install, without reading or filling its cache')
    .option('--wait <seconds>', 'queue this long if the branch is held')
    .option('--checkpoint-every <duration>', 'take a checkpoint this often while a command runs, if anything changed')
    .option('--checkpoint-push [remote]', 'push each of those, as `checkpoint --push` does')
    .option('--task <key>', 'share COPPICE_TASK_DIR with other runs that have this key (default: the branch)')
    .option('--metadata <NAME=VALUE>', 'store this with the run, for --json lists; repeatable', collect)
    .option('--port <NAME>', "set this variable to one of the run's own ports; repeatable", collect)
    .option('--env <NAME=VALUE>', 'set a variable, in which $OTHER stands for another; repeatable', collect)
    .option('--sandbox', 'confine the run to its worktree, with its own git, ports and processes (Linux)')
    .option('--no-sandbox', 'do not, whatever the settings and the last run say')
    .option('--private-home', 'give the run a HOME and XDG folders of its own')
    .option('--no-private-home', 'keep your real home, whatever the settings say')
    .option('--share-home <path>', 'link this path of your real home into the private one; repeatable', collect)
    .option('--deny <name>', 'make every call of this program through PATH fail; repeatable', collect)
    .option('--allow <name>', 'lift what the settings deny or pin for this program; repeatable', collect)
    .option('--pin <NAME=PATH>', "put a stand-in in this program's place on PATH; repeatable", collect);
}

export function toCreateOptions(
  { repo, onProgress }: Invocation,
  { branch, from, base, pr, remote, fetchTimeout, replay, freshInstall, wait, ifExists, pull, ...flags }: StartFlags,
): CreateOptions {
  const metadata = flags.metadata && Object.fromEntries(splitPairs(flags.metadata, '--metadata', 'NAME=VALUE'));
  const rest = { ...toRuntimeOptions(flags, repo), ifExists, pull, metadata, onProgress, signal: cancelOnInterrupt() };
  const { fork, takeOver, checkpointEvery, checkpointPush } = flags;
  return {
    fork,
    takeOver,
    checkpointEvery,
    checkpointPush,
    repo,
    branch,
    from,
    base,
    pr,
    remote,
    fetchTimeout,
    replay,
    freshInstall,
    wait,
    ...rest,
  };
}

/** The flags for what a run has beside its files. */
interface RuntimeFlags
  extends Pick<RuntimeOptions, 'task' | 'privateHome' | 'shareHome' | 'deny' | 'allow' | 'sandbox' | 'sandboxWrite'> {
  port?: string[];
  env?: string[];
  metadata?: string[];
  pin?: string[];
}

/** `cwd` is where relative paths start. */
function toRuntimeOptions(flags: RuntimeFlags, cwd = '.'): RuntimeOptions {
  const { task, port: ports, privateHome, shareHome, deny, allow, sandbox, sandboxWrite } = flags;
  const env = Object.fromEntries(splitPairs(flags.env, '--env', 'NAME=VALUE'));
  const pins = splitPairs(flags.pin, '--pin', 'NAME=PATH');
  const pin = Object.fromEntries(pins.map(([name, path]) => [name, /^(~\/|$)/.test(path) ? path : resolve(cwd, path)]));
  return { task, ports, env, privateHome, shareHome, deny, allow, pin, sandbox, sandboxWrite };
}

function splitPairs(pairs: readonly string[] | undefined, flag: string, form: string): [string, string][] {
  return (pairs ?? []).map((pair) => {
    const split = pair.indexOf('=');
    if (split > 0) return [pair.slice(0, split), pair.slice(split + 1)];
    throw invalidArgument(`${flag} needs a name, an equals sign and a value, not "${pair}".`, `Write ${flag} ${form}.`);
  });
}
