// The way into a run that exists, from any process. It takes no lease and writes no record.
import { resolve } from 'node:path';
import { CoppiceError, isInside, isPresent, printable, realPath, shellWord } from '@coppice/core';
import { readLease } from '@coppice/lease';
import { type ExecResult, guardsFolder, readExecOptions, withoutOuterRun } from '@coppice/runtime';
import {
  type Context,
  type EquipmentRecord,
  type ExecInRunOptions,
  type Found,
  leaseSlot,
  locateWorktree,
  readSourceFacts,
  requireWorktree,
  worktreeBroken,
} from '@coppice/store';
import { commandEnvironment } from './equip.ts';
import { type Equipment, readEquipment, runFolder } from './equipment.ts';
import { openRunner } from './processes.ts';
import { readRunOptions } from './run-options.ts';
import { readRunVariables } from './run-variables.ts';
import type { TimedRun } from './timed-checkpoints.ts';
import { describeEnvironment } from './variables.ts';

/** Starts in the caller's folder if that is in the worktree, and otherwise at its top. */
export async function execInRun(
  context: Context,
  [target, file, args]: [string, string, readonly string[]],
  { repo, runId, ...given }: ExecInRunOptions,
  pushCheckpoint: TimedRun['pushCheckpoint'],
): Promise<ExecResult> {
  const found = await requireWorktree(context, target, repo);
  const options = readExecOptions(given);
  const equipment = await joinRun({ ...found, warnings: options.warnings, pushCheckpoint }, runId);
  const [top, here] = [found.record.path, realPath(repo ?? '.')];
  const cwd = resolve(isInside(realPath(top), here) ? here : top, options.cwd ?? '.');
  try {
    return await equipment.runner.exec({
      ...options,
      file,
      args,
      cwd,
      env: commandEnvironment(equipment, options.env),
    });
  } finally {
    equipment.runner.confinement?.close();
  }
}

/** The environment and a runner of the worktree's latest run. The runner's confinement must be closed after use. */
export async function joinRun(run: TimedRun, runId?: string): Promise<Equipment> {
  const given = requireEquipment(run, runId);
  const variables = readRunVariables(given) ?? (await rebuildVariables(run, given));
  const guards = guardsFolder(runFolder(given));
  // The locks that the run's creator held are not the caller's.
  const { COPPICE_LOCKS: _locks, ...own } = variables;
  return {
    given,
    runner: openRunner(run, given),
    variables,
    env: { ...withoutOuterRun(run.clone.git.env), ...own },
    guards: isPresent(guards) ? guards : undefined,
  };
}

function requireEquipment({ clone, record }: Found, runId: string | undefined): EquipmentRecord {
  const { branch, path } = record;
  const name = printable(shellWord(branch));
  const place = locateWorktree(clone, record);
  if (place.kind === 'broken') throw worktreeBroken(record, place);
  const given = readEquipment({ clone, record });
  const lease = readLease(leaseSlot(clone, branch));
  const isEnding = lease?.claim.beats && (given?.stopped || lease.claim.runId !== given?.runId) && !lease.claim.brief;
  if (lease?.liveness === 'live' && (record.phase !== 'ready' || (isEnding && !lease.claim.client))) {
    const hint = 'Try again in a moment. `coppice list` shows its state.';
    throw new CoppiceError('WORKTREE_HELD', `The run on ${name} is starting or ending.`, {
      hint,
      holder: lease.holder,
    });
  }
  if (place.kind !== 'present' || record.phase !== 'ready' || !given) {
    const hint = `\`coppice run --branch ${name}\` starts one.`;
    throw new CoppiceError('WORKTREE_MISSING', `${name} has no run to join at ${path}.`, { hint, branch, path });
  }
  if (runId !== undefined && runId !== given.runId) {
    const message = `Run ${printable(runId)} has ended: the latest run on ${name} is ${given.runId}.`;
    throw new CoppiceError('WORKTREE_ENDED', message, { hint: 'Name that run, or none.', branch });
  }
  return given;
}

/** From the settings as they are now, and the run's options. */
async function rebuildVariables(
  run: Found & { warnings: string[] },
  given: EquipmentRecord,
): Promise<Record<string, string>> {
  const { clone, record } = run;
  const repo = record.source && isPresent(record.source) ? record.source : clone.root;
  const { config } = await readSourceFacts(clone.context, { ...readRunOptions(given), repo });
  const privateHome = config.privateHome || given.sandbox !== undefined;
  const latest = { ...run, runId: given.runId, branch: given.branch };
  return describeEnvironment(latest, given, { ...config, privateHome }).variables;
}
