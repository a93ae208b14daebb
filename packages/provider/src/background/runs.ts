// Finds background runs. Each has a folder in the home, with its record and its log, which outlives its worktree.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CoppiceError, ignoreCodes, listOwnFolders, printable, readRecord, throwIfAborted } from '@coppice/core';
import { SILENCE_LIMIT_MS } from '@coppice/lease';
import { isEarlierBoot, isRunning, sharesPids } from '@coppice/processes';
import {
  type BackgroundRecord,
  type ByNameOptions,
  type Clone,
  type Context,
  deliveryRecords,
  findWorktree,
  logFolder,
  openSource,
  STORED,
  storedFile,
  worktreeRecords,
} from '@coppice/store';

const POLL_MS = 50;

export interface BackgroundRun {
  clone: Clone;
  folder: string;
  record: BackgroundRecord;
}

/** Whoever makes this file asks the run to stop. */
export function stopFile(folder: string): string {
  return join(folder, 'stop');
}

function readBackgroundRecord(folder: string): BackgroundRecord | undefined {
  return readRecord(storedFile(STORED.background, folder), STORED.background);
}

/** A damaged record, as after a power cut, must not hide the branch's other runs. */
export function peekAtRecord(folder: string): BackgroundRecord | undefined {
  return ignoreCodes(['RECORD_UNREADABLE'], () => readBackgroundRecord(folder));
}

export function readLastLine(clone: Clone, { branch, runId }: { branch: string; runId: string }): string | null {
  return peekAtRecord(logFolder(clone, branch, runId))?.lastLine ?? null;
}

export async function findBranch(context: Context, name: string, repo?: string): Promise<[Clone, string]> {
  const found = await findWorktree(context, name, repo);
  return found ? [found.clone, found.record.branch] : [(await openSource(context, repo)).clone, name];
}

/** The one with `runId`, or else the branch's latest. */
export function findBackgroundRun(clone: Clone, branch: string, runId?: string): BackgroundRun | undefined {
  const names = listOwnFolders(logFolder(clone, branch)).filter((name) => runId === undefined || name === runId);
  const runs = names.flatMap((name) => {
    const folder = logFolder(clone, branch, name);
    const record = peekAtRecord(folder);
    return record ? { clone, folder, record } : [];
  });
  return runs.sort((one, other) => one.record.startedAt.localeCompare(other.record.startedAt)).at(-1);
}

export async function requireBackgroundRun(
  context: Context,
  name: string,
  { repo, runId }: ByNameOptions,
): Promise<BackgroundRun> {
  const [clone, branch] = await findBranch(context, name, repo);
  const run = findBackgroundRun(clone, branch, runId);
  if (run) return run;
  const which = runId === undefined ? '' : ` ${printable(String(runId))}`;
  throw noBackgroundRun(branch, `${printable(branch)} has no background run${which}.`);
}

export function noBackgroundRun(branch: string, message: string): CoppiceError {
  const hint =
    '`coppice status` shows the runs. Only one that was started with --background has a log, until it is pruned.';
  return new CoppiceError('NO_BACKGROUND_RUN', message, { hint, branch });
}

/** Whether a run that was not in the background has used the branch since. */
export function isSuperseded({ clone, record }: BackgroundRun): boolean {
  const worktree = worktreeRecords.read(clone, record.branch);
  // After a start that failed, the worktree is still an earlier run's.
  if (worktree) return worktree.runId !== record.runId && worktree.usedAt > record.startedAt;
  const delivery = deliveryRecords.read(clone, record.branch);
  return delivery !== undefined && delivery.runId !== record.runId && delivery.deliveredAt > record.seenAt;
}

/** Whether the run's own process is still at work. */
export function isAtWork({ ending, machine, process, seenAt }: BackgroundRecord): boolean {
  if (ending) return false;
  if (sharesPids(machine)) return isRunning(process);
  return !isEarlierBoot(machine) && Date.now() - Date.parse(seenAt) < SILENCE_LIMIT_MS;
}

/** Reads the record again, and tells whether its process is still at work. If not, the record is the final one. */
export function refresh(run: BackgroundRun): boolean {
  // The process writes its ending before it exits, so it is looked up before the record is read.
  const wasAtWork = isAtWork(run.record);
  run.record = readBackgroundRecord(run.folder) ?? run.record;
  return sharesPids(run.record.machine) ? wasAtWork && !run.record.ending : isAtWork(run.record);
}

export async function pause(signal: AbortSignal | undefined): Promise<void> {
  throwIfAborted(signal);
  await sleep(POLL_MS);
}
