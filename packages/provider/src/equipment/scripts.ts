import { join } from 'node:path';
import { recordPreparedFiles } from '@coppice/capture';
import { CoppiceError, hasCode, messageOf, printable, randomId } from '@coppice/core';
import { checkOutTree, readStatus } from '@coppice/git';
import { describeCommand, runScript } from '@coppice/runtime';
import {
  type CreateOptions,
  gitIn,
  type LongCallOptions,
  type Run,
  reportStep,
  type ScriptCommand,
} from '@coppice/store';
import { type Equipment, type RunControl, runFolder } from './equipment.ts';

interface Stage extends RunControl, Pick<Equipment, 'env'> {
  name: 'install' | 'setup' | 'teardown';
  options: LongCallOptions;
}

const LAST_LINES = 20;

export async function runCommand(run: Run, stage: Stage, command: ScriptCommand): Promise<void> {
  const { name, given, runner, env, options } = stage;
  const shown = printable(typeof command === 'string' ? command.trim() : describeCommand(command));
  reportStep(options, name, `Running ${name}: ${shown}`);
  const lines: string[] = [];
  const onLine = (line: string): void => {
    if (lines.push(line) > LAST_LINES) lines.shift();
    run.clone.context.logger.info({ runId: given.runId, line }, name);
    reportStep(options, 'output', line);
  };
  const log = join(runFolder(given), `${name}-${randomId()}.log`);
  const exitCode = await runScript(runner, { command, cwd: run.record.path, env, signal: options.signal, log, onLine });
  if (exitCode === 0) return;
  const said = lines.length > 0 ? `: ${printable(lines.at(-1)?.slice(0, 400) ?? '')}` : '.';
  throw new CoppiceError('SETUP_FAILED', `The ${name} command \`${shown}\` exited with status ${exitCode}${said}`, {
    hint: `The run was not started. Mend the command, or the \`${name === 'install' ? name : 'setup'}\` key of your settings, and try again.`,
    exitCode,
    stdout: lines.join('\n'),
  });
}

/** The run's own work may be what fails its install or setup. No clone could then take it over to mend or deliver that. */
export async function goOnIfTakenOver(run: Run, { takeOver }: CreateOptions, error: unknown): Promise<null> {
  if (takeOver === undefined || !hasCode(error, 'SETUP_FAILED')) throw error;
  run.warnings.push(`The run was taken over, but may lack what it needs. ${messageOf(error)}`);
  // The command may have stopped halfway through rewriting the run's files, all of which HEAD has at this point.
  await checkOutTree(gitIn(run.clone, run.record.path), 'HEAD');
  if (run.preparationWarning !== undefined) run.warnings.splice(run.preparationWarning, 1);
  delete run.preparationWarning;
  await recordPreparedFiles(run);
  return null;
}

export async function listUntrackedAndIgnored({ clone, record }: Run): Promise<Set<string>> {
  const { untracked, ignored } = await readStatus(gitIn(clone, record.path), { ignored: true });
  return new Set([...untracked, ...ignored]);
}
