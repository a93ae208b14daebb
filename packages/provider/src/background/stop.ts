// A background run is asked to stop through a file, which needs no PID and so reaches it from any container. It then
// delivers by itself, with the flags that it was started with.
import { writeFileSync } from 'node:fs';
import { errorFromJson, printable } from '@coppice/core';
import {
  type ByNameOptions,
  type Context,
  type LongCallOptions,
  reportStep,
  type Stopped,
  worktreeRecords,
} from '@coppice/store';
import { finalizeByName } from '../end/by-name.ts';
import { findBackgroundRun, findBranch, isSuperseded, pause, refresh, stopFile } from './runs.ts';

export async function stopByName(
  context: Context,
  name: string,
  options: ByNameOptions & LongCallOptions,
): Promise<Stopped> {
  const [clone, branch] = await findBranch(context, name, options.repo);
  const run = findBackgroundRun(clone, branch, options.runId);
  const wasAtWork = run !== undefined && refresh(run);
  if (wasAtWork) {
    reportStep(options, 'stop', `Stopping ${printable(branch)}`);
    writeFileSync(stopFile(run.folder), '');
    while (refresh(run)) await pause(options.signal);
  }
  const worktree = worktreeRecords.read(clone, branch);
  const isInWorktree = worktree?.runId === run?.record.runId;
  const own = run && (wasAtWork || (worktree ? isInWorktree : !isSuperseded(run))) ? run.record : undefined;
  if (own?.ending) {
    const { outcome, released, error } = own.ending;
    const wasCancelledAtStart = error?.code === 'CANCELLED' && !isInWorktree;
    const isNoLongerKept = released !== null && !wasAtWork && !worktree;
    if ((!error && !isNoLongerKept) || wasCancelledAtStart) return { branch, runId: own.runId, outcome, released };
    // After a delivery that failed earlier, the user may have mended the cause.
    if (error && (wasAtWork || !worktree)) throw errorFromJson(error);
  }
  const { repo, signal, onProgress, runId = own?.runId } = options;
  const outcome = await finalizeByName(context, name, { repo, signal, onProgress, runId });
  return { branch, runId: runId ?? worktree?.runId ?? '', outcome, released: null };
}
