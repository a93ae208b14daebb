import { type CoppiceError, invalidArgument, toCoppiceError } from '@coppice/core';
import { CommanderError } from 'commander';
import { answerClaudeHook } from './commands/claude-hook.ts';
import { printCandidates } from './commands/completion.ts';
import { BACKGROUND_WORD, becomeBackgroundProcess, isBackgroundProcess, tellStarter } from './invocation/background.ts';
import { exitStatusOf } from './invocation/exit-status.ts';
import { honorNohup } from './invocation/interrupts.ts';
import type { Launch } from './invocation/invocation.ts';
import { buildProgram } from './program.ts';
import { printError } from './terminal/print.ts';

// A closed pipe or terminal must not stop a delivery halfway.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
honorNohup();

const given: string[] = process.argv.slice(2);
if (given[0] === BACKGROUND_WORD) becomeBackgroundProcess();
process.exitCode =
  given[0] === '__claude-hook' ? await answerClaudeHook() : await main(isBackgroundProcess() ? given.slice(1) : given);

async function main(args: string[]): Promise<number> {
  // A first guess, for errors that come before the arguments are understood.
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const launch: Launch = { json: own.includes('--json'), verbose: own.includes('--verbose'), status: 0 };
  const program = buildProgram(launch);
  try {
    // Commander cannot parse a half-typed command line.
    if (args[0] === '__complete') await printCandidates(program, args.slice(1));
    else await program.parseAsync(args, { from: 'user' });
    return launch.status;
  } catch (thrown) {
    if (thrown instanceof CommanderError && thrown.exitCode === 0) return 0;
    const command = program.commands.find((known) => own.includes(known.name()));
    const error = thrown instanceof CommanderError ? usageError(thrown, command?.name(), own) : toCoppiceError(thrown);
    if (isBackgroundProcess()) tellStarter({ error: error.toJSON() });
    else printError(error, launch);
    return exitStatusOf(error);
  }
}

function usageError({ code, message }: CommanderError, command: string | undefined, words: string[]): CoppiceError {
  const said =
    code === 'commander.help' ? 'no command was given' : message.replace(/^error: /, '').replaceAll('\n', ' ');
  const swallowed = code === 'commander.missingArgument' && words.slice(0, -1).includes('--push');
  const first = swallowed ? 'The word after --push names a remote, so put the branch before it. ' : '';
  return invalidArgument(said, `${first}See \`coppice ${command ? `${command} ` : ''}--help\`.`);
}
