// The provider's create. With a key:
//   1. Take the key's lock, so that tries take turns. One that has died is replaced at once.
//   2. If a try has made the run, attach to it. If that run has been ended, refuse: a late try must not start it again.
//   3. Otherwise write down the run's id and branch, and create. All tries use that id, so each can take the lease of one
//      that died, and clear what it left half-made.
import { join } from 'node:path';
import {
  attemptOrLog,
  CoppiceError,
  invalidArgument,
  nameWithHash,
  parseDuration,
  printable,
  randomId,
  readRecord,
  removeFile,
  throwIfAborted,
  writeRecord,
} from '@coppice/core';
import { withShortLock } from '@coppice/lease';
import { describeEndedProcesses } from '@coppice/processes';
import {
  type Clone,
  type Context,
  type CreateOptions,
  type KeyRecord,
  openSource,
  type PresentWorktree,
  STORED,
  storedFile,
  worktreeRecords,
} from '@coppice/store';
import { checkBranch } from '../create/branch-name.ts';
import { createWorktree } from '../create/create.ts';
import { planHandOver } from '../create/request.ts';
import { discardWorktree } from '../end/discard.ts';
import { readOutcomes } from '../end/outcomes.ts';
import { stopRun } from '../equipment/stop.ts';
import { withNotices } from '../notices/notices.ts';
import { attachRun, type Opened } from './attach.ts';
import { isReady, runEnded } from './open-run.ts';

export async function createRun(context: Context, options: CreateOptions): Promise<Opened> {
  const { key, wait, signal } = options;
  if (key === undefined) return create(context, options);
  if (typeof key !== 'string' || key === '')
    throw invalidArgument(
      'A key must be text that is not empty.',
      'Give one that is the same in each try, such as the id of a job.',
    );
  throwIfAborted(signal);
  if (options.branch !== undefined) checkBranch(options.branch);
  const { clone } = await openSource(context, options.repo);
  // A key may be a secret, so its name has only the hash.
  const name = nameWithHash('key', key);
  const waitMs = wait === undefined ? Number.POSITIVE_INFINITY : parseDuration(wait, 'wait');
  const lock = { runId: randomId(), purpose: 'a create with the same key', waitMs, signal };
  return withShortLock(join(clone.store, 'locks', name), lock, () =>
    createOnce(clone, storedFile(STORED.key, clone.store, name), options),
  );
}

async function createOnce(clone: Clone, file: string, options: CreateOptions): Promise<Opened> {
  const earlier = readRecord(file, STORED.key);
  const isSameBranch = earlier && (options.branch ?? earlier.branch) === earlier.branch;
  if (earlier && wasMade(clone, earlier)) {
    const { runId, branch } = earlier;
    if (!isSameBranch) {
      const message = `That key belongs to run ${runId}, which is on ${printable(branch)}.`;
      throw invalidArgument(message, 'Give each run a key of its own.');
    }
    const record = worktreeRecords.read(clone, branch);
    if (record?.runId !== runId) throw runEnded(earlier);
    if (options.sandbox && !record.sandboxed) {
      const message = `That key belongs to run ${runId}, which has no sandbox.`;
      throw invalidArgument(message, 'Give each run a key of its own.');
    }
    if (!earlier.made) writeRecord(file, STORED.key, { ...earlier, made: true });
    const { command, signal, onProgress } = options;
    const joining = { runId, command, signal, onProgress, handOver: planHandOver(options) };
    return { ...(await attachRun(clone, branch, joining)), joinedBy: 'key' };
  }

  const runId = isSameBranch ? earlier.runId : randomId();
  const branch = isSameBranch ? earlier.branch : (options.branch ?? `coppice/${runId}`);
  writeRecord(file, STORED.key, { runId, branch, made: false });
  const opened = await create(
    clone.context,
    options.branch === undefined && !isSameBranch ? options : { ...options, branch },
    runId,
  ).catch((error: unknown) => {
    if (!isSameBranch) removeFile(file);
    throw error;
  });
  // The run is there by now. Without this note, a later try finds it through the worktree's record.
  attemptOrLog(clone.context.logger, 'could not note that a key has its run', () =>
    writeRecord(file, STORED.key, { runId, branch, made: true }),
  );
  return opened;
}

function wasMade(clone: Clone, { runId, branch, made }: KeyRecord): boolean {
  const record = worktreeRecords.read(clone, branch);
  return made || (record?.runId === runId && isReady(record)) || readOutcomes(clone, runId) !== undefined;
}

async function create(context: Context, options: CreateOptions, sharedId?: string): Promise<Opened> {
  const { signal, onProgress } = options;
  let warnings: string[] = [];
  const discard = async (worktree: PresentWorktree): Promise<void> => {
    const { run } = worktree;
    run.warnings.push(
      ...describeEndedProcesses((await stopRun(run, undefined, { signal, onProgress })).endedProcesses),
    );
    await withNotices(run, () => discardWorktree(worktree, { signal, onProgress, keepBranch: true }));
    warnings = [...run.warnings];
  };
  const onNotPutBack = (warning: string): void => void warnings.push(warning);
  try {
    return await createWorktree(context, options, { sharedId, discard: { worktree: discard, onNotPutBack } });
  } catch (error) {
    // The old worktree cannot be put back, so the caller must learn where its work is.
    if (error instanceof CoppiceError && warnings.length > 0) Object.assign(error, { warnings });
    throw error;
  }
}
