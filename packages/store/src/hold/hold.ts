import { mkdirSync } from 'node:fs';
import {
  attempt,
  CoppiceError,
  deleteTree,
  isPresent,
  listFolder,
  parseDuration,
  printable,
  randomId,
  shellWord,
} from '@coppice/core';
import { acquireLease, describeHolder, Lease, type LeaseRequest, type LeaseStatus, tryLease } from '@coppice/lease';
import type { Clone } from '../clone/clone.ts';
import { leaseSlot, logFolder, scratchFolder } from '../clone/layout.ts';
import { worktreeRecords } from '../clone/records.ts';
import type { WorktreeRecord } from '../formats/branch.ts';
import type { Duration, LongCallOptions } from '../types/common.ts';
import type { RunReport } from '../types/create.ts';

/** The lease on a branch, with the warnings that have come up under it. */
export interface Hold {
  clone: Clone;
  branch: string;
  /** The holder's id. When a worktree is ended by name, it differs from the `runId` in the record. */
  runId: string;
  lease: Lease;
  warnings: string[];
}

/** A hold on a branch that has a worktree. Prune and the endings by name have one too, although nothing runs. */
export interface Run extends Hold {
  record: WorktreeRecord;
  /** Index in `warnings` of the warning about tracked files that a hook or setup changed. */
  preparationWarning?: number;
  /** Set once an ending has told the user what became of the uncommitted work that the baseline holds. */
  isBaselineAccountedFor?: boolean;
  /** An ending calls this with its result so far, once the work is safe and just before the folder goes. */
  onSecured?: (result: object) => void;
}

/** A run whose worktree is whole, and proved to be this clone's. */
export interface PresentWorktree {
  run: Run;
  gitDir: string;
}

export async function holdBranch(
  clone: Clone,
  branch: string,
  request: LeaseRequest,
  { wait = 0, signal, onProgress }: LongCallOptions & { wait?: Duration } = {},
): Promise<Hold> {
  const lease = await acquireLease(leaseSlot(clone, branch), request, {
    waitMs: parseDuration(wait, 'wait'),
    signal,
    onWait: (holder) => onProgress?.({ step: 'wait', message: `Waiting for ${describeHolder(holder)}`, holder }),
    refuse: (status) => worktreeHeld(branch, status, isPresent(logFolder(clone, branch, status.holder.runId))),
  });
  return { clone, branch, runId: request.runId, lease, warnings: [] };
}

/** For housekeeping, which never waits: returns undefined if a live holder is in the way. */
export function holdBriefly(
  clone: Clone,
  branch: string,
  purpose: string,
  mayReplace?: LeaseRequest['mayReplace'],
): Hold | undefined {
  const runId = randomId();
  const lease = tryLease(leaseSlot(clone, branch), { runId, command: purpose, brief: true, mayReplace });
  return lease instanceof Lease ? { clone, branch, runId, lease, warnings: [] } : undefined;
}

export function releaseHold(hold: Hold): void {
  try {
    clearScratch(hold);
  } finally {
    hold.lease.release();
  }
}

export function saveRecord(run: Run, change: Partial<WorktreeRecord>): void {
  run.lease.assertHeld();
  const record = { ...run.record, ...readNewAbort(run), ...change };
  worktreeRecords.write(run.clone, record);
  run.record = record;
}

/** `abort()` waits for no lock, so another handle may have stored one since this one read the record. */
function readNewAbort({ clone, branch, record }: Run): Partial<WorktreeRecord> {
  const stored = record.state === 'active' ? attempt(() => worktreeRecords.read(clone, branch)) : undefined;
  const isAborted = stored?.state === 'preserved' && stored.runId === record.runId;
  return isAborted ? { state: stored.state, reason: stored.reason } : {};
}

/** Returns a new, empty folder that lasts until the hold is released or `clearScratch` is called. */
export function makeScratch({ clone, branch }: Hold): string {
  const folder = `${scratchFolder(clone, branch)}/${randomId()}`;
  mkdirSync(folder, { recursive: true });
  return folder;
}

export function clearScratch({ clone, branch, lease }: Hold): void {
  const folder = scratchFolder(clone, branch);
  if (listFolder(folder).length > 0 && lease.isHeld()) deleteTree(folder);
}

export function worktreeHeld(branch: string, { holder, claim }: LeaseStatus, isInBackground = false): CoppiceError {
  const name = printable(shellWord(branch));
  const wayOut = isInBackground
    ? `That run is in the background: \`coppice wait ${name}\` waits for it, and \`coppice stop ${name}\` ends it.`
    : claim.owner
      ? `To end that run from here, give finalize, release or discard --run-id ${holder.runId}.`
      : `If that run is over, \`coppice release ${name}\` frees it.`;
  return new CoppiceError('WORKTREE_HELD', `${printable(branch)} is held by ${describeHolder(holder)}.`, {
    hint: `Use another branch, or queue with --wait SECONDS. ${wayOut}`,
    holder,
    branch,
  });
}

export function emptyReport(): RunReport {
  return { blockedCalls: [], overlappingRuns: [], endedProcesses: [], sourceChanges: [], sharedChanges: [] };
}

export function invalidBranch(branch: string, why: string, hint: string): CoppiceError {
  return new CoppiceError('INVALID_BRANCH', `"${printable(branch)}" cannot be a branch's name: ${why}.`, {
    hint,
    branch,
  });
}

export function branchInUse(branch: string, path: string): CoppiceError {
  return new CoppiceError('BRANCH_IN_USE', `${printable(branch)} is checked out in ${path}.`, {
    hint: `Use another branch (--from ${printable(shellWord(branch))} starts it at this one), or switch that checkout away from it.`,
    branch,
    path,
  });
}
