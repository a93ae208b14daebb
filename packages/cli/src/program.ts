import { Command } from 'commander';
import { apply } from './commands/apply.ts';
import { addArchonCommand } from './commands/archon.ts';
import { checkpoint } from './commands/checkpoint.ts';
import { claude } from './commands/claude.ts';
import { completion } from './commands/completion.ts';
import { create } from './commands/create.ts';
import { diff } from './commands/diff.ts';
import { discard } from './commands/discard.ts';
import { doctor } from './commands/doctor.ts';
import { exec } from './commands/exec.ts';
import { finalize } from './commands/finalize.ts';
import { init } from './commands/init.ts';
import { land } from './commands/land.ts';
import { list } from './commands/list.ts';
import { lock } from './commands/lock.ts';
import { logs } from './commands/logs.ts';
import { path } from './commands/path.ts';
import { prune } from './commands/prune.ts';
import { release } from './commands/release.ts';
import { renew } from './commands/renew.ts';
import { restore } from './commands/restore.ts';
import { run } from './commands/run.ts';
import { status } from './commands/status.ts';
import { stop } from './commands/stop.ts';
import { sync } from './commands/sync.ts';
import { wait } from './commands/wait.ts';
import { warm } from './commands/warm.ts';
import { whoami } from './commands/whoami.ts';
import { addCommand, addCommonOptions, type CommandSpec, type Launch } from './invocation/invocation.ts';

declare const COPPICE_VERSION: string;

/** In the order of `--help`. */
const GROUPS: [heading: string, commands: CommandSpec<never>[]][] = [
  ['Every day', [init, claude, run, status, diff, land, sync]],
  ['While a run goes on', [logs, wait, stop, exec, path]],
  ['Taking or dropping its work', [apply, finalize, discard]],
  ['Going back', [checkpoint, restore]],
  ['For engines and scripts', [create, release, renew, list, whoami, lock]],
  ['Upkeep', [prune, warm, doctor, completion]],
];

const EXAMPLES = `
Examples:
  coppice init
  coppice run --branch fix/issue-123 -- my-agent "Fix issue 123"
  coppice status
  coppice land fix/issue-123
  coppice run --help`;

export function buildProgram(launch: Launch): Command {
  const program = addCommonOptions(new Command('coppice'))
    .description('Gives each run its own git worktree, and hands the work back as a branch.')
    .version(COPPICE_VERSION)
    .enablePositionalOptions()
    .exitOverride()
    // The entry point prints every error, in one form.
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', EXAMPLES);
  for (const [heading, commands] of GROUPS) {
    program.commandsGroup(`${heading}:`);
    for (const command of commands) addCommand(program, launch, command);
    if (commands.includes(create)) addArchonCommand(program, launch);
  }
  program.helpCommand('help [command]', 'show the options and examples of a command');
  return program;
}
