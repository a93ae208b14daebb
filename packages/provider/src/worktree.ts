import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeSidecar, writeSidecarBlock } from '@coppice/capture';
import {
  allowSharing,
  attemptOrLog,
  type CoppiceError,
  describeUnknownOptions,
  throwIfAborted,
  withCoppiceErrors,
} from '@coppice/core';
import { readLease } from '@coppice/lease';
import { isRunning, sharesPids } from '@coppice/processes';
import { type Command, type ExecOptions, type ExecResult, readExecOptions } from '@coppice/runtime';
import { leaseSlot, type Run, reportEvent, saveRecord, type Worktree, type WorktreeFields } from '@coppice/store';
import { pushTimedCheckpoint } from './checkpoints/checkpoint.ts';
import { checkpointMethods } from './checkpoints/handle.ts';
import type { Opened } from './engines/attach.ts';
import {
  discardHandle,
  finalizeHandle,
  type HandleState,
  handleEnded,
  leaveRun,
  refreshRecord,
  releaseHandle,
} from './engines/handle-endings.ts';
import { withRecordLock } from './engines/record-lock.ts';
import { renewRun } from './engines/renew.ts';
import { commandEnvironment } from './equipment/equip.ts';
import { ifCode } from './equipment/fallbacks.ts';
import { sandboxFields } from './equipment/sandbox-settings.ts';
import type { TimedRun } from './equipment/timed-checkpoints.ts';
import { ENDING, FINALIZE } from './method-options.ts';

/** The handle that `create()` and `attach()` return. Its calls take effect one at a time, in the order in which they were made. */
export function openHandle(opened: Opened): Worktree {
  const { run, equipment, facts, joinedBy } = opened;
  const state: HandleState = { run, equipment, facts, joinedBy, stopped: false };
  const fields = describeRun(opened);
  const { path, cwd, adopted } = fields;
  run.warnings = [];
  Object.assign(run, { pushCheckpoint: pushTimedCheckpoint } satisfies Partial<TimedRun>);
  let queue: Promise<unknown> = Promise.resolve();

  const inTurn = <T>(call: () => Promise<T>): Promise<T> => {
    const result = queue.then(() => withCoppiceErrors(call));
    // The caller gets the failure. The next call only waits for this one.
    queue = result.catch(() => {});
    return result;
  };
  const whileHeld = <T>(call: () => T | Promise<T>): Promise<T> =>
    withCoppiceErrors(() => {
      if (state.stopped) throw handleEnded(state);
      run.lease.assertHeld();
      return call();
    });
  /** Logs each warning once, and keeps it for the result of the ending. */
  const warn = (warnings: readonly string[]): void => {
    for (const warning of warnings.filter((one) => !state.ended && !run.warnings.includes(one))) {
      run.warnings.push(warning);
      run.clone.context.logger.warn({ runId: run.runId }, warning);
    }
  };

  const handle: Worktree = {
    ...fields,
    env: { ...equipment.env, PWD: cwd },
    signal: run.lease.signal,
    toJSON: () => fields,
    ...checkpointMethods(run, (call) => inTurn(() => whileHeld(call))),
    writeSidecar: (file, content) =>
      inTurn(() => whileHeld(() => changeRecord(run, () => writeSidecar(run, file, content)))),
    writeSidecarBlock: (file, text) =>
      inTurn(() => whileHeld(() => changeRecord(run, () => writeSidecarBlock(run, file, text)))),
    exec: async (file: string, args: readonly string[] = [], given: ExecOptions = {}): Promise<ExecResult> => {
      await queue;
      const options = await withCoppiceErrors(() => readExecOptions(given));
      warn(options.warnings);
      const env = commandEnvironment(equipment, options.env);
      const running = whileHeld(() =>
        execute(state, { ...options, file, args, env, cwd: resolve(cwd, options.cwd ?? '.') }),
      );
      state.exitCode = (await running.catch((error: CoppiceError) => error)).exitCode;
      return running;
    },
    waitForCommands: (options = {}) =>
      withCoppiceErrors(async () => {
        for (; await whileHeld(() => hasCommands(run)); await sleep(100)) throwIfAborted(options.signal);
      }),
    renew: (ttl) => whileHeld(() => renewRun(run, run.runId, ttl)),
    finalize: (options = {}) =>
      inTurn(() => {
        allowSharing(options.signal);
        warn(describeUnknownOptions('finalize', options, FINALIZE));
        return finalizeHandle(state, options);
      }),
    discard: (options = {}) =>
      inTurn(() => {
        allowSharing(options.signal);
        warn(describeUnknownOptions('discard', options, ENDING));
        return discardHandle(state, options);
      }),
    release: () => inTurn(() => releaseHandle(state)),
    abort: (given: string): void => {
      if (state.abortReason !== undefined || state.ended) return;
      const reason = String(given);
      state.abortReason = reason;
      if (state.stopped) return;
      refreshRecord(run);
      // Written at once, so that the abort outlives a crash. If that fails, a finalize() on this handle still sees it.
      const save = (): void => saveRecord(run, { state: 'preserved', reason: run.record.reason ?? reason });
      attemptOrLog(run.clone.context.logger, 'could not record an abort', save);
      reportEvent(run, { type: 'aborted', reason });
    },
    [Symbol.asyncDispose]: async (): Promise<void> => {
      await queue;
      if (state.stopped) return;
      if (joinedBy === 'attach' || isHeldElsewhereToo(run)) await withCoppiceErrors(() => leaveRun(state));
      else await handle.release().catch(ifCode('LEASE_LOST', undefined));
    },
  };
  run.lease.signal.addEventListener('abort', () => {
    if (!state.stopped) reportEvent(run, { type: 'lease-lost' });
  });
  reportEvent(run, joinedBy ? { type: 'attached', path } : { type: 'created', path, adopted });
  return handle;
}

function describeRun({ run, equipment, facts }: Opened): WorktreeFields {
  const { path, branch, baseCommit, baseline, metadata = {} } = run.record;
  const { runId, subfolder, takenOver = null, ...start } = facts;
  const cwd = join(path, subfolder);
  return {
    runId,
    path,
    cwd,
    branch,
    repo: run.clone.root,
    metadata: structuredClone(metadata),
    baseCommit,
    baseline,
    ...sandboxFields(run.record, equipment.given),
    ...start,
    takenOver,
    env: { ...equipment.variables, PWD: cwd },
  };
}

async function execute({ run, equipment }: Opened, given: Command): Promise<ExecResult> {
  let started: { pid: number; command: string[] } | undefined;
  const onStart = (pid: number): void => {
    started = { pid, command: [given.file, ...given.args] };
    reportEvent(run, { type: 'command-started', ...started });
    given.onStart?.(pid);
  };
  const running = withCoppiceErrors(() => equipment.runner.exec({ ...given, onStart }));
  const ended = await running.then(
    ({ exitCode }) => ({ exitCode, error: null }),
    (error: CoppiceError) => ({ exitCode: error.exitCode ?? null, error }),
  );
  if (started) reportEvent(run, { type: 'command-ended', ...started, ...ended });
  return running;
}

/** Begins with what the run's other handles have written. */
function changeRecord(run: Run, change: () => Promise<void>): Promise<void> {
  return withRecordLock(run, { purpose: 'writing a sidecar' }, () => {
    refreshRecord(run);
    return change();
  });
}

function hasCommands({ clone, branch }: Run): boolean {
  const claim = readLease(leaseSlot(clone, branch))?.claim;
  return claim !== undefined && sharesPids(claim.machine) && claim.commands.some(isRunning);
}

function isHeldElsewhereToo({ clone, branch, lease }: Run): boolean {
  const status = attemptOrLog(clone.context.logger, 'could not read a lease', () =>
    readLease(leaseSlot(clone, branch)),
  );
  return lease.isHeld() && (status?.isUsedElsewhere ?? false);
}
