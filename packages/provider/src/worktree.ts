import { resolve } from 'node:path';
import { writeSidecar, writeSidecarBlock } from '@coppice/capture';
import { attemptOrLog, CoppiceError, describeUnknownOptions, isPresent, withCoppiceErrors } from '@coppice/core';
import { type ExecOptions, type ExecResult, readExecOptions } from '@coppice/runtime';
import {
  type Outcome,
  type Released,
  type Removed,
  saveRecord,
  type Worktree,
  type WorktreeFields,
  worktreeRecords,
} from '@coppice/store';
import { asksToPublish, checkFinalizeOptions } from './branches/publish.ts';
import type { Started } from './create/create.ts';
import { finalizeByName, holdToEnd } from './end/by-name.ts';
import {
  describeReleased,
  endByDiscard,
  endByFinalize,
  endByRelease,
  type RunToEnd,
  refuseGone,
} from './end/endings.ts';
import { commandEnvironment } from './equipment/equip.ts';
import { ifCode } from './equipment/fallbacks.ts';
import { sandboxFields } from './equipment/sandbox-settings.ts';
import { FINALIZE, LONG_CALL } from './method-options.ts';

type EndResult =
  { by: 'finalize'; result: Outcome } | { by: 'discard'; result: Removed } | { by: 'release'; result: Released };

/** The handle that `create()` returns. Its calls take effect one at a time, in the order in which they were made. */
export function openHandle(started: Started): Worktree {
  const { run, equipment, cwd } = started;
  const fields = describeRun(started);
  run.warnings = [];
  let queue: Promise<unknown> = Promise.resolve();
  let abortReason: string | undefined;
  let ended: EndResult | undefined;
  let exitCode: number | undefined;
  /** True once any ending has given up the lease, also one that failed and kept the worktree. */
  let stopped = false;

  const inTurn = <T>(call: () => Promise<T>): Promise<T> => {
    const result = queue.then(() => withCoppiceErrors(call));
    // The caller gets the failure. The next call only waits for this one.
    queue = result.catch(() => {});
    return result;
  };
  const whileHeld = <T>(call: () => Promise<T>): Promise<T> => {
    if (stopped) throw worktreeEnded(fields, ended);
    run.lease.assertHeld();
    return call();
  };
  /** Logs each warning once, and keeps it for the result of the ending. */
  const warn = (warnings: readonly string[]): void => {
    for (const warning of warnings.filter((one) => !ended && !run.warnings.includes(one))) {
      run.warnings.push(warning);
      run.clone.context.logger.warn({ runId: run.runId }, warning);
    }
  };
  const beginEnding = async (purpose: string): Promise<RunToEnd> => {
    if (ended) throw worktreeEnded(fields, ended);
    const retrying = stopped;
    stopped = true;
    if (!retrying) return { run, equipment, abortReason };
    return { run: refuseGone(await holdToEnd(run, purpose, run.runId)), abortReason };
  };

  const handle: Worktree = {
    ...fields,
    env: { ...equipment.env, PWD: cwd },
    signal: run.lease.signal,
    toJSON: () => fields,
    writeSidecar: (path, content) => inTurn(() => whileHeld(() => writeSidecar(run, path, content))),
    writeSidecarBlock: (path, text) => inTurn(() => whileHeld(() => writeSidecarBlock(run, path, text))),
    exec: async (file: string, args: readonly string[] = [], given: ExecOptions = {}): Promise<ExecResult> => {
      await queue;
      const options = await withCoppiceErrors(() => readExecOptions(given));
      warn(options.warnings);
      const env = commandEnvironment(equipment, options.env);
      const command = { ...options, file, args, env, cwd: resolve(cwd, options.cwd ?? '.') };
      const running = withCoppiceErrors(() => whileHeld(() => equipment.runner.exec(command)));
      ({ exitCode } = await running.catch((error: CoppiceError) => error));
      return running;
    },
    finalize: (options = {}) =>
      inTurn(async () => {
        await checkFinalizeOptions(run.clone, run.branch, options);
        warn(describeUnknownOptions('finalize', options, FINALIZE));
        // After a failed push the worktree is gone, and only the delivered branch is left to try again with.
        if (stopped && !ended && !worktreeRecords.read(run.clone, run.branch) && asksToPublish(options)) {
          const { source } = run.record;
          const byName = { ...options, repo: source && isPresent(source) ? source : run.clone.root, runId: run.runId };
          ended = { by: 'finalize', result: await finalizeByName(run.clone.context, run.branch, byName) };
        }
        if (ended?.by === 'finalize') return ended.result;
        const ending = await beginEnding('finalize');
        const result = await endByFinalize(ending, { ...options, exitCode: options.exitCode ?? exitCode });
        ended = { by: 'finalize', result };
        return ended.result;
      }),
    discard: (options = {}) =>
      inTurn(async () => {
        warn(describeUnknownOptions('discard', options, LONG_CALL));
        if (ended?.by !== 'discard')
          ended = { by: 'discard', result: await endByDiscard(await beginEnding('discard'), options) };
        return ended.result;
      }),
    release: () =>
      inTurn(async () => {
        if (ended?.by === 'release') return ended.result;
        if (stopped) return { ...(await describeReleased(run)), ...equipment.report };
        ended = { by: 'release', result: await endByRelease(await beginEnding('release')) };
        return ended.result;
      }),
    abort: (reason: string): void => {
      if (abortReason !== undefined || ended) return;
      abortReason = String(reason);
      if (stopped) return;
      // Written at once, so that the abort outlives a crash. If that fails, a finalize() on this handle still sees it.
      const save = (): void => saveRecord(run, { state: 'preserved', reason: abortReason });
      attemptOrLog(run.clone.context.logger, 'could not record an abort', save);
    },
    [Symbol.asyncDispose]: async (): Promise<void> => {
      await queue;
      if (stopped) return;
      await handle.release().catch(ifCode('LEASE_LOST', undefined));
    },
  };
  return handle;
}

function describeRun({ run, equipment, replay, adopted, installed, cwd }: Started): WorktreeFields {
  const { path, branch, baseCommit, baseline } = run.record;
  return {
    runId: run.runId,
    path,
    cwd,
    branch,
    baseCommit,
    baseline,
    adopted,
    installed,
    ...sandboxFields(run.record, equipment.given),
    sourceDirty: replay.sourceDirty,
    replayed: replay.changes.map((change) => ({ path: change.path, status: change.status })),
    untrackedCount: replay.untrackedCount,
    warnings: run.warnings,
    env: { ...equipment.variables, PWD: cwd },
  };
}

function worktreeEnded({ runId, branch }: WorktreeFields, ended: EndResult | undefined): CoppiceError {
  return new CoppiceError('WORKTREE_ENDED', `Run ${runId} has ended${ended ? ` by ${ended.by}()` : ''}.`, {
    hint: 'Call create() with the same branch to go on with its work.',
    branch,
  });
}
