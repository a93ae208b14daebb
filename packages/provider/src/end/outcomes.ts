// An ending leaves its result in the clone, so that a caller who repeats it with the run's id gets the same one.
//   1. The ending names itself in the lease. A repetition waits while that process lives.
//   2. Just before the worktree goes, it writes its result so far. If it dies from here on, that is the answer. If it
//      dies earlier, the worktree is still there, and the repetition is carried out as a first ending.
//   3. It writes its whole result before it gives up the lease.
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  attemptOrLog,
  CoppiceError,
  digest,
  hasCode,
  readRecord,
  realPath,
  throwIfAborted,
  writeRecord,
} from '@coppice/core';
import { describeHolder, type LeaseStatus, readLease } from '@coppice/lease';
import {
  type Clone,
  type Context,
  type EndingKind,
  type FinalizeOptions,
  type Found,
  type LongCallOptions,
  leaseSlot,
  listKnownClones,
  type OutcomesRecord,
  openClone,
  STORED,
  storedFile,
  worktreeRecords,
} from '@coppice/store';
import { asksToPublish } from '../branches/publish.ts';
import { unpublishEnded } from '../branches/unpublish.ts';

/** One kind of ending of one run. */
export interface Ending {
  runId: string;
  by: EndingKind;
}

const LONGEST_WAIT_MS = 60_000;
const NO_REPORT = "The first try stopped after it had secured the work, so this result lacks the run's report.";

/** Never fails the ending, as on a full disk. `asked` are the options of a finalize. */
export function saveOutcome(
  { clone, record }: Found,
  ended: { by: EndingKind; result: object; asked?: FinalizeOptions | undefined },
  isFinished: boolean,
): void {
  const { runId, branch, path, id } = record;
  const finished = readOutcomes(clone, runId)?.finished ?? [];
  addOutcome(clone, { runId, branch, path, worktreeId: id, finished }, ended, isFinished);
}

export function addOutcome(
  clone: Clone,
  { unfinished: _earlier, ...known }: OutcomesRecord,
  { by, result, asked }: Parameters<typeof saveOutcome>[1],
  isFinished: boolean,
): void {
  const entry = { by, asked: describePublishing(asked), result: { ...result } };
  if (known.finished.some((other) => other.by === by && other.asked === entry.asked)) return;
  const record = isFinished ? { ...known, finished: [...known.finished, entry] } : { ...known, unfinished: entry };
  attemptOrLog(clone.context.logger, "could not record an ending's result", () =>
    writeRecord(storedFile(STORED.outcomes, clone.store, known.runId), STORED.outcomes, record),
  );
}

/** Undefined if there is none, or it cannot be read. `runId` may be any text of the caller's. */
export function readOutcomes(clone: Clone, runId: string): OutcomesRecord | undefined {
  if (!/^[0-9a-z]{10}$/.test(runId)) return undefined;
  return attemptOrLog(clone.context.logger, "could not read an ending's result", () =>
    readRecord(storedFile(STORED.outcomes, clone.store, runId), STORED.outcomes),
  );
}

/** The outcomes of the run, if `name` is its branch in the clone at `repo`, or the path that its worktree had. */
export async function findOutcomes(
  context: Context,
  name: string,
  { repo = '.', runId }: { repo?: string | undefined; runId?: string | undefined },
): Promise<{ clone: Clone; outcomes: OutcomesRecord } | undefined> {
  if (runId === undefined || typeof name !== 'string' || name.includes('\0')) return undefined;
  const here = await openClone(context, repo);
  const own = here && readOutcomes(here, runId);
  for (const clone of here && own ? [here] : listKnownClones(context)) {
    const outcomes = own ?? readOutcomes(clone, runId);
    if (outcomes && (own?.branch === name || realPath(outcomes.path) === realPath(resolve(repo, name))))
      return { clone, outcomes };
  }
  return undefined;
}

/** The first result of such an ending. A finalize that is to publish something else than the first did has none. */
export async function recallOutcome<T>(
  clone: Clone,
  branch: string,
  ending: Ending,
  options: FinalizeOptions,
): Promise<T | undefined> {
  await waitForEnding(clone, branch, ending, options);
  const outcomes = readOutcomes(clone, ending.runId);
  if (!outcomes) return undefined;
  const asked = describePublishing(options);
  const fits = (entry: OutcomesRecord['finished'][number]): boolean =>
    entry.by === ending.by && (asked === undefined || asked === entry.asked || entry.result.branch === null);
  const first = outcomes.finished.find(fits);
  const unpublish = (): Promise<string[]> =>
    unpublishEnded(clone, branch, options, ending.by === 'finalize' ? 'finalize' : 'discard');
  // A run that left no branch has nothing to push, and may still have its fence.
  if (first && options.push && first.result.branch === null)
    return { ...first.result, warnings: [first.result.warnings, await unpublish()].flat() } as T;
  if (first) return first.result as T;
  const { unfinished, worktreeId } = outcomes;
  if (!unfinished || !fits(unfinished) || worktreeRecords.read(clone, branch)?.id === worktreeId) return undefined;
  return { ...unfinished.result, warnings: [unfinished.result.warnings, NO_REPORT, await unpublish()].flat() } as T;
}

/** Whether an ending may have failed only because the same one came first. */
export function cameTooLate(error: unknown): boolean {
  const isFenced = error instanceof CoppiceError && error.remote !== undefined;
  return !isFenced && hasCode(error, 'LEASE_LOST', 'WORKTREE_MISSING', 'NOT_A_WORKTREE');
}

export function isCarryingOut({ ending }: LeaseStatus, { runId, by }: Ending): boolean {
  return ending?.runId === runId && ending.by === by;
}

/** Returns false if another process is still at it after a minute. */
export async function waitForEnding(
  clone: Clone,
  branch: string,
  ending: Ending,
  { signal, onProgress }: LongCallOptions,
): Promise<boolean> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  for (let isFirst = true; performance.now() < deadline; isFirst = false) {
    const status = readLease(leaseSlot(clone, branch));
    if (!status || !isCarryingOut(status, ending)) return true;
    throwIfAborted(signal);
    const { holder } = status;
    if (isFirst) onProgress?.({ step: 'wait', message: `Waiting for ${describeHolder(holder)}`, holder });
    await sleep(25);
  }
  return false;
}

function describePublishing(options: FinalizeOptions = {}): string | undefined {
  // A URL may have a password.
  return asksToPublish(options) ? digest([options.push ?? false, options.withoutBaseline ?? false]) : undefined;
}
