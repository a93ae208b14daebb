import { hasCode, isPresent, messageOf, readRecord, removeFile, writeRecord } from '@coppice/core';
import { lockVariables, withoutOuterRun } from '@coppice/runtime';
import {
  type Config,
  type EquipmentRecord,
  type LongCallOptions,
  locateWorktree,
  type Run,
  STORED,
  saveRecord,
  storedFile,
} from '@coppice/store';
import type { Equipment, RunControl } from './equipment.ts';
import { listUntrackedAndIgnored, runCommand } from './scripts.ts';
import { withWorkSaved } from './work-before-teardown.ts';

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
export async function runTeardown(run: Run, { given, runner }: RunControl, options: LongCallOptions): Promise<boolean> {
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

function teardownFile(given: EquipmentRecord): string {
  return storedFile(STORED.teardown, given.folder);
}
