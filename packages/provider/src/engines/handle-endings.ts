// The endings of a handle. The one that started the run ends it under its own lease, with what it knows of the run's
// processes. Any other takes the lease as an ending by name does, which only one of them can win.
import { attempt, CoppiceError, isPresent } from '@coppice/core';
import { type LeaseStatus, readLease } from '@coppice/lease';
import {
  type EndingKind,
  type FinalizeOptions,
  type LongCallOptions,
  leaseSlot,
  type Outcome,
  type Released,
  type Removed,
  type Run,
  worktreeRecords,
} from '@coppice/store';
import { asksToPublish, checkFinalizeOptions } from '../branches/publish.ts';
import { finalizeByName } from '../end/by-name.ts';
import {
  describeReleased,
  endByDiscard,
  endByFinalize,
  endByRelease,
  type RunToEnd,
  refuseGone,
} from '../end/endings.ts';
import { holdToEnd } from '../end/hold-to-end.ts';
import { cameTooLate, readOutcomes, recallOutcome } from '../end/outcomes.ts';
import type { Opened } from './attach.ts';

/** What a handle remembers from one call to the next. */
export interface HandleState extends Opened {
  abortReason?: string | undefined;
  ended?:
    | { by: 'finalize'; result: Outcome }
    | { by: 'discard'; result: Removed }
    | { by: 'release'; result: Released };
  /** That of the last command. */
  exitCode?: number | undefined;
  /** True once the handle has given up the lease, also by an ending that failed and kept the worktree. */
  stopped: boolean;
  /** Set if it gave up the lease without an ending. */
  hasLeft?: boolean;
}

export async function finalizeHandle(state: HandleState, given: FinalizeOptions): Promise<Outcome> {
  const { run, stopped } = state;
  await checkFinalizeOptions(run.clone, run.branch, given);
  if (state.ended?.by === 'finalize') return state.ended.result;
  const options = { ...given, exitCode: given.exitCode ?? state.exitCode };
  // After a failed push, or another caller's finalize, the worktree is gone and only the delivered branch is left.
  const isDelivered = (): boolean =>
    !state.ended && asksToPublish(options) && !worktreeRecords.read(run.clone, run.branch);
  const { source } = run.record;
  const byName = { ...options, repo: source && isPresent(source) ? source : run.clone.root, runId: run.runId };
  const publish = (): Promise<Outcome> => finalizeByName(run.clone.context, run.branch, byName);
  const publishIfDelivered = (error: unknown): Promise<Outcome> =>
    cameTooLate(error) && isDelivered() && readOutcomes(run.clone, run.runId) ? publish() : Promise.reject(error);
  const result = await (stopped && isDelivered()
    ? publish()
    : endOnce(state, 'finalize', options, (ending) => endByFinalize(ending, options)).catch(publishIfDelivered));
  state.ended = { by: 'finalize', result };
  return result;
}

export async function discardHandle(state: HandleState, options: LongCallOptions): Promise<Removed> {
  if (state.ended?.by === 'discard') return state.ended.result;
  const result = await endOnce(state, 'discard', options, (ending) => endByDiscard(ending, options));
  state.ended = { by: 'discard', result };
  return result;
}

export async function releaseHandle(state: HandleState): Promise<Released> {
  if (state.ended?.by === 'release') return state.ended.result;
  if (state.stopped && !state.hasLeft) return { ...(await describeReleased(state.run)), ...state.equipment.report };
  const result = await endOnce(state, 'release', {}, endByRelease);
  state.ended = { by: 'release', result };
  return result;
}

/** The run goes on, with its processes. */
export function leaveRun(state: HandleState): void {
  Object.assign(state, { stopped: true, hasLeft: true });
  state.equipment.runner.confinement?.close();
  state.run.lease.letGo();
}

/** Another handle on the run may have added a sidecar or aborted it, and a restore may have changed its baseline. */
export function refreshRecord(run: Run): void {
  const stored = attempt(() => worktreeRecords.read(run.clone, run.branch));
  if (stored?.runId === run.runId && stored.id === run.record.id) run.record = stored;
}

export function handleEnded({ run, ended }: HandleState): CoppiceError {
  const { runId, branch } = run;
  return new CoppiceError('WORKTREE_ENDED', `Run ${runId} has ended${ended ? ` by ${ended.by}()` : ''}.`, {
    hint: 'Call create() with the same branch to go on with its work.',
    branch,
    runId,
  });
}

/** If another caller has ended the run in the same way, its result is this one's. If it died meanwhile, this one goes on. */
async function endOnce<T>(
  state: HandleState,
  by: EndingKind,
  options: FinalizeOptions,
  end: (ending: RunToEnd) => Promise<T>,
): Promise<T> {
  if (state.ended) throw handleEnded(state);
  const { clone, branch, runId } = state.run;
  const recall = (): Promise<T | undefined> => recallOutcome<T>(clone, branch, { runId, by }, options);
  try {
    return await end(await beginEnding(state, by, options));
  } catch (error) {
    if (!cameTooLate(error)) throw error;
    const first = await recall();
    if (first) return first;
    const { ending, claim } = lookAtLease(state.run) ?? {};
    if (ending || claim?.ending?.runId !== runId || claim.ending.by !== by) throw error;
    return await end(await beginEnding(state, by, options)).catch(async (later: unknown) => {
      return (cameTooLate(later) && (await recall())) || Promise.reject(later);
    });
  } finally {
    state.equipment.runner.confinement?.close();
  }
}

async function beginEnding(
  state: HandleState,
  by: EndingKind,
  { signal, onProgress }: LongCallOptions,
): Promise<RunToEnd> {
  const { run, equipment, stopped, joinedBy } = state;
  Object.assign(state, { stopped: true, hasLeft: false });
  if (!stopped) {
    refreshRecord(run);
    if (run.record.state === 'preserved') state.abortReason ??= run.record.reason ?? undefined;
  }
  const { abortReason } = state;
  // Only an ending that takes the lease anew finishes a restore that was cut off.
  if (!stopped && !joinedBy && !run.record.restoring && !hasPassedOn(run)) return { run, equipment, abortReason };
  try {
    if (!stopped) run.lease.assertHeld();
    const held = refuseGone(await holdToEnd(run, by, { runId: run.runId, signal, onProgress }));
    if (!stopped) held.warnings.unshift(...run.warnings);
    return { run: held, abortReason };
  } finally {
    if (!stopped) run.lease.letGo();
  }
}

/** Whether another caller now holds or is ending this same run. Its processes are then not this handle's to stop. */
function hasPassedOn(run: Run): boolean {
  const status = run.lease.isHeld() ? undefined : lookAtLease(run);
  return status?.liveness === 'live' && (status.ending ?? status.claim).runId === run.runId;
}

function lookAtLease({ clone, branch }: Run): LeaseStatus | undefined {
  return attempt(() => readLease(leaseSlot(clone, branch)));
}
