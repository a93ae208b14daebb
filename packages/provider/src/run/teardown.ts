// Teardown comes before the work is committed, and a line such as `git clean -fdx` or `make clean` can destroy it.

import { readWorkSoFar } from '@coppice/capture';
import {
  hasCode,
  isPresent,
  listNames,
  messageOf,
  printable,
  readRecord,
  removeFile,
  shellWord,
  writeRecord,
} from '@coppice/core';
import { diffTrees } from '@coppice/git';
import { lockVariables, withoutOuterRun } from '@coppice/runtime';
import {
  type Config,
  type EquipmentRecord,
  type LongCallOptions,
  locateWorktree,
  type Run,
  STORED,
  saveCommit,
  saveRecord,
  setSavedRef,
  storedFile,
} from '@coppice/store';
import type { Equipment } from './equip.ts';
import type { RunControl } from './processes.ts';
import { listUntrackedAndIgnored, runCommand } from './scripts.ts';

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

/** Saves the run's work first, so that a crash keeps it too, and drops that copy if `teardown` left the work alone. */
async function withWorkSaved(run: Run, teardown: () => Promise<void>): Promise<void> {
  const { clone, branch, warnings } = run;
  const before = await captureWork(run);
  if (!before || before === run.record.initialCommit) return teardown();
  const ref = await saveCommit(clone.git, branch, 'before-teardown', before);
  try {
    await teardown();
  } finally {
    const after = await captureWork(run);
    const harmed = after
      ? (await diffTrees(clone.git, before, after)).filter(({ status }) => status !== 'added')
      : null;
    if (harmed?.length === 0) await setSavedRef(clone.git, branch, ref, null);
    else {
      const what = harmed ? `changed or deleted ${listNames(harmed.map(({ path }) => path))}` : 'broke the worktree';
      const name = printable(shellWord(`${branch}-recovered`));
      warnings.push(`Teardown ${what}. Get the run's work as it was before with \`git branch ${name} ${ref}\`.`);
    }
  }
}

/** Undefined if it cannot be read. The ending that follows says why. */
async function captureWork({ clone, record }: Run): Promise<string | undefined> {
  const place = locateWorktree(clone, record);
  if (record.phase !== 'ready' || place.kind !== 'present') return undefined;
  const work = await readWorkSoFar({ clone, record }, place).catch((error: unknown) =>
    clone.context.logger.warn({ error: messageOf(error) }, "could not read a run's work around its teardown"),
  );
  return work?.commit;
}
