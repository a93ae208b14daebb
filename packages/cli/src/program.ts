import { Command } from 'commander';
import { apply } from './commands/apply.ts';
import { addArchonCommand } from './commands/archon.ts';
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
import { path } from './commands/path.ts';
import { prune } from './commands/prune.ts';
import { release } from './commands/release.ts';
import { renew } from './commands/renew.ts';
import { run } from './commands/run.ts';
import { status } from './commands/status.ts';
import { sync } from './commands/sync.ts';
import { warm } from './commands/warm.ts';
import { whoami } from './commands/whoami.ts';
import { addCommand, addCommonOptions, type CommandSpec, type Launch } from './invocation/invocation.ts';

declare const COPPICE_VERSION: string;

const EXAMPLES = `
Examples:
  coppice run --branch fix/issue-123 -- my-agent "Fix issue 123"
  coppice diff fix/issue-123
  coppice apply fix/issue-123
  coppice list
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
  // biome-ignore format: a list of names
  const commands: CommandSpec<never>[] = [
    run, status, sync, land,
    create, exec, finalize, release, renew, discard, list, prune, doctor, init, warm, diff, apply, path, lock, whoami, completion,
  ];
  for (const command of commands) addCommand(program, launch, command);
  addArchonCommand(program, launch);
  return program;
}
