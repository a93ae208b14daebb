import { join } from 'node:path';
import { recordPreparedFiles } from '@coppice/capture';
import {
  CoppiceError,
  hasCode,
  isPresent,
  messageOf,
  type OnFailure,
  printable,
  randomId,
  readRecord,
  removeFile,
  writeRecord,
} from '@coppice/core';
import { readStatus } from '@coppice/git';
import { describeCommand, lockVariables, runScript, withoutOuterRun } from '@coppice/runtime';
import {
  type Config,
  type CreateRequest,
  type EquipmentRecord,
  equipmentRecords,
  gitIn,
  type LongCallOptions,
  locateWorktree,
  type Run,
  reportStep,
  type ScriptCommand,
  STORED,
  saveRecord,
  storedFile,
} from '@coppice/store';
import type { Equipment } from './equip.ts';
import { runFolder } from './equipment.ts';
import { withWorkSaved } from './work-before-teardown.ts';

interface Stage extends Pick<Equipment, 'given' | 'runner' | 'env'> {
  name: 'setup' | 'teardown';
  options: LongCallOptions;
}

const LAST_LINES = 20;

export async function runSetup(
  request: CreateRequest,
  run: Run,
  equipment: Equipment,
  onFailure: OnFailure,
): Promise<void> {
  const { config, options } = request;
  const { given } = equipment;
  const adopted = run.record.phase === 'ready';
  if (adopted && !given.tornDown) return;
  if (config.setup.length > 0) {
    const earlier = adopted ? await listUntrackedAndIgnored(run) : undefined;
    // Setup may get far enough to start something that only teardown stops.
    onFailure(() => hasTeardown(run, given) && runTeardown(run, equipment, { onProgress: options.onProgress }));
    for (const command of config.setup) await runCommand(run, { ...equipment, name: 'setup', options }, command);
    await recordPreparedFiles(run, earlier);
  }
  if (!given.tornDown) return;
  given.tornDown = false;
  equipmentRecords.write(run.clone, given);
}

/** Written down at the start, so that any process can end the run, and a run's edits to the settings play no part. */
export function planTeardown({ teardown }: Config, { given, variables }: Equipment): void {
  if (teardown.length > 0) writeRecord(teardownFile(given), STORED.teardown, { commands: teardown, variables });
  else removeFile(teardownFile(given));
}

export function hasTeardown(run: Run, given: EquipmentRecord): boolean {
  return (
    isPresent(teardownFile(given)) && run.lease.isHeld() && locateWorktree(run.clone, run.record).kind === 'present'
  );
}

/** A failure is a warning, and does not stop the delivery. Returns false if it was cancelled, and is still to be done. */
export async function runTeardown(
  run: Run,
  { given, runner }: Pick<Equipment, 'given' | 'runner'>,
  options: LongCallOptions,
): Promise<boolean> {
  const warn = (error: unknown): void => {
    if (hasCode(error, 'CANCELLED', 'LEASE_LOST')) throw error;
    run.warnings.push(messageOf(error));
  };
  try {
    const { commands = [], variables } = readRecord(teardownFile(given), STORED.teardown) ?? {};
    const env = { ...withoutOuterRun(run.clone.git.env), ...variables, ...lockVariables() };
    const earlier = await listUntrackedAndIgnored(run);
    await withWorkSaved(run, async () => {
      for (const command of commands)
        await runCommand(run, { name: 'teardown', given, runner, env, options }, command).catch(warn);
    });
    // New files count as sidecars, so they are not delivered. They get no fingerprint, so they are not deleted either:
    // a server of the run may have written one meanwhile.
    const made = [...(await listUntrackedAndIgnored(run))].filter((path) => !earlier.has(path));
    saveRecord(run, { sidecars: [...run.record.sidecars, ...made.map((path) => ({ path, fingerprint: '' }))] });
  } catch (error) {
    if (hasCode(error, 'CANCELLED', 'LEASE_LOST')) return false;
    run.warnings.push(`Teardown failed: ${messageOf(error)}`);
  }
  removeFile(teardownFile(given));
  return true;
}

async function runCommand(
  run: Run,
  { name, given, runner, env, options }: Stage,
  command: ScriptCommand,
): Promise<void> {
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
    hint: 'The run was not started. Mend the command, or the `setup` key of your settings, and try again.',
    exitCode,
    stdout: lines.join('\n'),
  });
}

async function listUntrackedAndIgnored({ clone, record }: Run): Promise<Set<string>> {
  const { untracked, ignored } = await readStatus(gitIn(clone, record.path), { ignored: true });
  return new Set([...untracked, ...ignored]);
}

function teardownFile(given: EquipmentRecord): string {
  return storedFile(STORED.teardown, given.folder);
}
