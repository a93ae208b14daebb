import { allowPrompts, type Logger, silentLogger } from '@coppice/core';
import type { Progress, WorktreeProvider } from '@coppice/provider';
import type { Command } from 'commander';
import { printJson, printWarnings } from '../terminal/print.ts';
import { clearProgress, showProgress } from '../terminal/progress.ts';
import { writeStderr } from '../terminal/stderr.ts';

/** What the entry point needs to know of the command that ran. */
export interface Launch {
  json: boolean;
  verbose: boolean;
  status: number;
}

/** What every command is given. */
export interface Invocation {
  provider: WorktreeProvider;
  logger: Logger;
  /** The value of --cwd. */
  repo: string | undefined;
  json: boolean;
  onProgress: (progress: Progress) => void;
}

/** What a command hands back: the same result for programs and for people. */
export interface Report {
  document: object;
  /** For people, these are printed first. */
  warnings?: readonly string[];
  print(): void | Promise<void>;
  /** Default: 0. */
  status?: number;
}

/** One file of `commands/`. `Flags` are its options as commander names them. */
export interface CommandSpec<Flags> {
  name: string;
  summary: string;
  description: string;
  /** Adds its arguments and options. */
  define?(command: Command): Command;
  examples: string[];
  handle(invocation: Invocation, flags: Flags, operands: string[]): Promise<Report>;
}

export interface CommonFlags {
  cwd?: string;
  json?: boolean;
  verbose?: boolean;
}

export function addCommonOptions(command: Command): Command {
  return command
    .option('--cwd <dir>', 'act as if started in this folder')
    .option('--json', 'print one JSON document on stdout')
    .option('--verbose', 'log each step and git command on stderr');
}

export function addCommand<Flags>(program: Command, launch: Launch, spec: CommandSpec<Flags>): void {
  const command = program.command(spec.name).summary(spec.summary).description(spec.description);
  addCommonOptions(spec.define?.(command) ?? command);
  command.addHelpText('after', `\nExamples:\n${spec.examples.map((example) => `  ${example}`).join('\n')}`);
  command.action(async () => {
    const { cwd, json = false, verbose = false } = { ...program.opts<CommonFlags>(), ...command.opts<CommonFlags>() };
    Object.assign(launch, { json, verbose });
    if (!json) allowPrompts(clearProgress);
    const { WorktreeProvider } = await import('@coppice/provider');
    const logger = verbose ? await openLogger() : silentLogger;
    const provider = new WorktreeProvider({ logger });
    const invocation = { provider, logger, repo: cwd, json, onProgress: showProgress };
    const report = await spec.handle(invocation, command.opts() as Flags, command.args).finally(clearProgress);
    if (json) printJson(report.document);
    else {
      printWarnings(report.warnings ?? []);
      await report.print();
    }
    launch.status = report.status ?? 0;
  });
}

async function openLogger(): Promise<Logger> {
  const { default: pino } = await import('pino');
  return pino<never>({ level: 'debug', base: null, timestamp: pino.stdTimeFunctions.isoTime }, { write: writeStderr });
}
