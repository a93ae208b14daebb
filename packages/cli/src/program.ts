import { Command } from 'commander';
import { create } from './commands/create.ts';
import { discard } from './commands/discard.ts';
import { doctor } from './commands/doctor.ts';
import { finalize } from './commands/finalize.ts';
import { list } from './commands/list.ts';
import { prune } from './commands/prune.ts';
import { release } from './commands/release.ts';
import { run } from './commands/run.ts';
import { addCommand, addCommonOptions, type Session } from './invocation.ts';

declare const COPPICE_VERSION: string;

const EXAMPLES = `
Examples:
  coppice run --branch fix/issue-123 -- my-agent "Fix issue 123"
  coppice list
  coppice run --help`;

export function buildProgram(session: Session): Command {
  const program = addCommonOptions(new Command('coppice'))
    .description('Gives each run its own git worktree, and hands the work back as a branch.')
    .version(COPPICE_VERSION)
    .enablePositionalOptions()
    .exitOverride()
    // The entry point prints every error, in one form.
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', EXAMPLES);
  addCommand(program, session, run);
  addCommand(program, session, create);
  addCommand(program, session, finalize);
  addCommand(program, session, release);
  addCommand(program, session, discard);
  addCommand(program, session, list);
  addCommand(program, session, prune);
  addCommand(program, session, doctor);
  return program;
}
