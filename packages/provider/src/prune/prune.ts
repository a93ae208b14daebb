import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deleteTree, parseDuration, throwIfAborted } from '@coppice/core';
import { type Clone, type Context, type Pruned, type PruneOptions, reportStep } from '@coppice/store';
import { chooseClones } from '../query/list.ts';
import { pruneDeliveredBranches } from './branches.ts';
import { pruneCheckpoints } from './checkpoints.ts';
import { pruneInstalls, pruneOrphanedInstalls } from './installs.ts';
import { keepOnFailure, type PruneJob } from './job.ts';
import { finishDeleting, forgetLostClones, pruneCloneLeftovers, pruneDeadLeases, pruneDrafts } from './leftovers.ts';
import { pruneLogs } from './logs.ts';
import { checkRemoteOptions, preparePublished } from './published.ts';
import { pruneRetryRecords } from './retries.ts';
import { pruneOrphanedRunState, pruneRunState, pruneTasks } from './run-state.ts';
import { listNewSavedRefs, pruneSavedRefs } from './saved.ts';
import { pruneOrphanedSpares, pruneSpares } from './spares.ts';
import { listTrash, pruneTrash } from './trash.ts';
import { pruneWorktrees } from './worktrees.ts';

/** These come first: they need no room on the disk, and make some for the others. */
const HOME_STEPS: ((job: PruneJob) => unknown)[] = [
  finishDeleting,
  pruneTrash,
  (job) => pruneDrafts(job, join(job.context.home, 'clones')),
  pruneOrphanedSpares,
  pruneOrphanedInstalls,
  pruneOrphanedRunState,
  pruneLogs,
  forgetLostClones,
];

/** No step decides on what an earlier one removed or saved, so a dry run decides the same. */
const CLONE_STEPS: ((job: PruneJob, clone: Clone) => unknown)[] = [
  pruneCloneLeftovers,
  pruneSpares,
  pruneInstalls,
  pruneTasks,
  pruneSavedRefs,
  pruneCheckpoints,
  pruneDeadLeases,
  pruneRunState,
  pruneRetryRecords,
  pruneDeliveredBranches,
  pruneWorktrees,
  listNewSavedRefs,
];

export async function prune(context: Context, options: PruneOptions): Promise<Pruned> {
  let scratch: string | undefined;
  const { olderThan, expireSaved, expireCheckpoints = expireSaved, signal } = options;
  throwIfAborted(signal);
  checkRemoteOptions(options);
  const job: PruneJob = {
    context,
    repo: null,
    emptyTrash: Boolean(options.emptyTrash),
    signal,
    scratch: () => (scratch ??= mkdtempSync(join(tmpdir(), 'coppice-prune-'))),
    all: Boolean(options.all),
    dryRun: Boolean(options.dryRun),
    merged: Boolean(options.merged),
    olderThanMs: olderThan === undefined ? null : parseDuration(olderThan, 'older-than'),
    expireSavedMs: expireSaved === undefined ? null : parseDuration(expireSaved, 'expire-saved'),
    expireCheckpointsMs:
      expireCheckpoints === undefined ? null : parseDuration(expireCheckpoints, 'expire-checkpoints'),
    removed: [],
    kept: [],
    saved: [],
    trash: [],
    warnings: [],
    clones: await chooseClones(context, options),
  };
  const [only] = options.remote === undefined ? [] : job.clones;
  const prunePublished = only && (await preparePublished({ ...job, repo: only.root }, only, options));
  try {
    const home = { kind: 'home', path: context.home, branch: null };
    for (const step of HOME_STEPS) await keepOnFailure(job, home, () => step(job));
    for (const clone of job.clones) {
      reportStep(options, 'prune', `Pruning ${clone.root}`);
      const subject = { kind: 'clone', path: clone.root, branch: null };
      const inClone = { ...job, repo: clone.root };
      for (const step of CLONE_STEPS) await keepOnFailure(inClone, subject, () => step(inClone, clone));
    }
    // After checkpoints have expired, since it keeps each run that it clears as one.
    await prunePublished?.();
    await keepOnFailure(job, home, () => finishDeleting(job));
    await keepOnFailure(job, home, () => listTrash(job));
  } finally {
    if (scratch) deleteTree(scratch);
  }
  const { dryRun, removed, kept, saved, trash, warnings } = job;
  return {
    dryRun,
    removed,
    kept,
    saved,
    trash,
    freedBytes: removed.reduce((sum, { bytes }) => sum + bytes, 0),
    warnings,
  };
}
