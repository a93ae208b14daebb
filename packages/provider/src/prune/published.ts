// Clears runs from a remote, on request only. Nothing here can tell whether another machine still works on a run, so
// the caller names those that are dead. Deleting a fence fences its holder, if there is one after all.
import { CoppiceError, formatAge, invalidArgument, printable } from '@coppice/core';
import { branchRef, pushAtomically, readConfig, readRef } from '@coppice/git';
import {
  type Clone,
  fenceRef,
  openRemote,
  type PruneOptions,
  publishedRecords,
  type Remote,
  worktreeRecords,
} from '@coppice/store';
import { listClaimRemotes } from '../branches/claim-remote.ts';
import { type FenceFailure, lookAfter, removeFences, withFenceLock } from '../branches/fence.ts';
import type { Fetched } from '../checkpoints/portable.ts';
import { fetchRuns, isHeldHere, keepFetched } from '../checkpoints/published.ts';
import { checkBranch } from '../create/branch-name.ts';
import { keep, keepOnFailure, listRemoved, type PruneJob } from './job.ts';

export function checkRemoteOptions({ remote, dead, all }: PruneOptions): void {
  if (remote !== undefined && all) throw invalidArgument('--remote is for one clone.', 'Leave --all out.');
  if (dead === undefined) return;
  if (!Array.isArray(dead) || remote === undefined)
    throw invalidArgument('dead is a list of branches whose runs are on a remote.', 'Name the remote with --remote.');
  for (const branch of dead) checkBranch(branch);
}

/** Fetches before anything is pruned, so that a remote which is away fails the call. Returns the step. */
export async function preparePublished(
  job: PruneJob,
  clone: Clone,
  options: PruneOptions,
): Promise<() => Promise<void>> {
  const config = await readConfig(clone.git);
  const remote = openRemote(clone, config, options, '--remote');
  const fetched = await fetchRuns(remote);
  const { dead = [] } = options;
  const where = printable(remote.remote);
  for (const branch of dead.filter((one) => !fetched.some(({ ref }) => ref === fenceRef(one))))
    job.warnings.push(`${where} has no run on ${printable(branch)}.`);
  // Judged now, so that a dry run decides the same.
  const ended = publishedRecords.list(clone).records.filter(({ branch }) => !worktreeRecords.read(clone, branch));

  return async () => {
    for (const { ref, run } of fetched) {
      const subject = { kind: 'published', path: null, branch: typeof run === 'string' ? null : run.fence.branch };
      if (typeof run === 'string') {
        keep(job, subject, `${ref} on ${where} cannot be read: ${run}`);
        continue;
      }
      const { branch } = run.fence;
      const isHere = isHeldHere(remote, run);
      const hasEnded = isHere && ended.some((record) => record.branch === branch);
      if (isHere && !hasEnded) keep(job, subject, `on ${where}, for a worktree of this clone`);
      else if (!hasEnded && !dead.includes(branch))
        keep(job, subject, `on ${where}, with a checkpoint ${formatAge(run.note.createdAt)} old; see --dead`);
      else {
        await keepOnFailure(job, subject, async () => {
          const saved = job.dryRun ? 'a checkpoint' : await clearRun(remote, run, hasEnded);
          const why = hasEnded ? 'its run has ended here' : 'it was named as dead';
          listRemoved(job, { ...subject, reason: `on ${where}: ${why}; its state stays here as ${saved}`, bytes: 0 });
        });
      }
    }
    for (const record of job.dryRun ? [] : ended) {
      const { branch } = record;
      const isOnRemote = fetched.some(
        ({ ref, run }) => ref === fenceRef(branch) && (typeof run === 'string' || isHeldHere(remote, run)),
      );
      if (listClaimRemotes(config, record).includes(remote.remote) && !isOnRemote) await forgetIfNoWork(clone, branch);
    }
  };
}

/** Returns the id of the checkpoint that has its state. */
async function clearRun(remote: Remote, run: Fetched, isOwn: boolean): Promise<string> {
  const { clone } = remote;
  const { branch, commit: from } = run.fence;
  const { number } = await keepFetched(clone, run);
  const removeOwn = async (): Promise<FenceFailure | undefined> =>
    worktreeRecords.read(clone, branch) ? { kind: 'lost', branch } : removeFences(clone, remote, [branch]);
  const failure = isOwn
    ? await withFenceLock(clone, branch, remote.git.signal, removeOwn)
    : await pushAtomically(remote, [{ ref: fenceRef(branch), from, to: null }], { runsHook: false });
  const isGone =
    failure && failure.kind !== 'lost' && !isOwn && (await lookAfter(failure, remote, [branch]))?.[0] === null;
  if (!failure || isGone) return `${printable(branch)}:${number}`;
  const why = failure.kind === 'lost' || failure.kind === 'stale' ? 'a run has just gone on with it' : failure.said;
  throw new CoppiceError('PUSH_FAILED', why, { hint: 'Try again.' });
}

/** The record of a fenced run is needed only for as long as its late work is on a branch. */
function forgetIfNoWork(clone: Clone, branch: string): Promise<void> {
  return withFenceLock(clone, branch, undefined, async () => {
    if (!worktreeRecords.read(clone, branch) && !(await readRef(clone.git, branchRef(branch))))
      publishedRecords.remove(clone, branch);
  });
}
