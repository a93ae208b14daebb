import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Driven, Job } from '@coppice/archon/command';
import { describeCommand } from '@coppice/runtime';
import { Command } from 'commander';
import {
  addCommand,
  addCommonOptions,
  type CommandSpec,
  type CommonFlags,
  type Launch,
} from '../invocation/invocation.ts';
import { note, printWarnings } from '../terminal/print.ts';
import { addRunOptions, type RunFlags, run, runProgram } from './run.ts';

const DESCRIPTION = `Runs an Archon workflow in a worktree of its own and delivers the work. The worktree of a paused or failed \
run stays, and \`workflow approve\`, \`reject\`, \`respond\` and \`resume\` go on in it. The options below are Coppice's; \
all else goes to archon (from PATH, or ARCHON_BIN), as does any other command.`;

const EXAMPLES = `
Examples:
  coppice archon workflow run my-workflow --branch fix/shared "Fix the login bug"
  coppice archon workflow approve <run id>
  coppice archon workflow run my-workflow --resume
  coppice archon workflow list`;

/** Not a `CommandSpec`, because Coppice's options are mixed with Archon's, and most commands only pass through. */
export function addArchonCommand(program: Command, launch: Launch): void {
  const command = program.command('archon').summary('run an Archon workflow in its own worktree');
  command.description(DESCRIPTION).usage('workflow run <name> [options] [message]').argument('[words...]');
  for (const option of addCommonOptions(addRunOptions(new Command())).options) command.addOption(option);
  command.addHelpText('after', EXAMPLES);
  // Commander would refuse some of Archon's arguments and reorder others, so it does not parse them.
  command.parseOptions = (words) => ({ operands: words, unknown: [] });
  command.action(async () => {
    launch.status = await dispatch(program, command, launch);
  });
}

async function dispatch(program: Command, command: Command, launch: Launch): Promise<number> {
  const { findArchon, hasOption, passThrough, planJob, splitArguments } = await import('@coppice/archon/command');
  const words = [...toWords(program.opts<CommonFlags>()), ...command.args];
  const line = splitArguments(words, command.options);
  const isOurs = line.operands.length === 0 || (line.operands[0] === 'workflow' && line.operands[1] === 'run');
  if (command.args.length === 0 || (isOurs && hasOption(line, '--help', '-h'))) command.help();

  const archon = findArchon();
  const given = (name: string): string | undefined =>
    line.own.findLast((word) => word.startsWith(`${name}=`))?.slice(name.length + 1);
  const wanted = { archon, line, repo: given('--cwd') ?? '.' };
  const job = await planJob(wanted, given('--branch'), line.own.includes('--json'));
  if (!job) return passThrough(archon, words);

  // With a private HOME, Archon's database would go with the worktree.
  process.env.ARCHON_HOME ||= join(homedir(), '.archon');
  const parser = new Command('coppice').copyInheritedSettings(program);
  addCommand(parser, launch, asRun(job, command.args));
  await parser.parseAsync(['run', ...line.own], { from: 'user' });
  return launch.status;
}

function asRun(job: Job, words: string[]): CommandSpec<RunFlags> {
  return {
    ...run,
    async handle(invocation, flags) {
      const { repo, resumes } = job;
      const { archonHome, driveArchon } = await import('@coppice/archon/command');
      const sandboxWrite = [resolve(archonHome(process.env))];
      const start = {
        ...flags,
        sandboxWrite,
        ...(resumes && { branch: resumes.branch, replay: false, ifExists: undefined }),
      };
      let driven: Driven | undefined;
      const warnings: string[] = [];
      const warn = (text: string): void => {
        warnings.push(text);
        printWarnings([text]);
      };
      const report = await runProgram({ ...invocation, repo }, start, {
        command: describeCommand(['archon', ...words]),
        async drive(worktree, startCommand) {
          if (flags.base !== undefined) note("--base does not reach Archon's $BASE_BRANCH; `worktree.baseBranch` does");
          driven = await driveArchon(job, worktree, startCommand, warn);
          if (driven.remark) note(...driven.remark);
          return driven;
        },
      });
      // The run goes on in another process.
      if (!driven) return report;
      const kept = Boolean(flags.keep || driven?.keep);
      warnings.push(...(report.document as { warnings: string[] }).warnings);
      return { ...report, document: { ...report.document, warnings, kept, archonRun: driven?.archonRun } };
    },
  };
}

/** The options that stand before `archon`. Archon has the same three. */
function toWords({ cwd, json, verbose }: CommonFlags): string[] {
  return [...(cwd === undefined ? [] : ['--cwd', cwd]), ...(json ? ['--json'] : []), ...(verbose ? ['--verbose'] : [])];
}
