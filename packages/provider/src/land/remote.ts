// With `push`, the remote's branch moves before the local one. A push that is refused then leaves nothing to undo, and
// one that lost a race is tried again on what the remote has now.
import { findBaselines } from '@coppice/capture';
import { printable, shellWord } from '@coppice/core';
import { readRef } from '@coppice/git';
import { fetchBranchIfPresent, reportStep, trackingRef } from '@coppice/store';
import { describeLost } from '../branches/fence.ts';
import { pushWithFences } from '../branches/land-fence.ts';
import type { PushRemote } from '../branches/push.ts';
import type { Advance, LandJob, Obstacle } from './job.ts';

/** The tip of the remote's branch. A dry run does not fetch, and a remote that is only a URL is not tracked. */
export async function readRemoteTip(
  { clone, git, options }: LandJob,
  remote: PushRemote,
  branch: string,
): Promise<string | undefined> {
  const { trackedAs } = remote;
  if (trackedAs === undefined) return undefined;
  if (options.dryRun) return readRef(git, trackingRef(trackedAs, branch));
  const from = { ...remote, remote: trackedAs, clone, onProgress: options.onProgress };
  return (await fetchBranchIfPresent(from, branch))?.commit;
}

export function diverged({ label }: PushRemote, branch: string): Obstacle {
  const [name, where] = [branch, label].map((word) => printable(shellWord(word)));
  const message = `${name} and its branch on ${where} each have commits that the other lacks, and Coppice never forces.`;
  return {
    reason: 'push-failed',
    message,
    hint: `On ${name}, take those in with \`git pull --rebase ${where} ${name}\`.`,
  };
}

/** The target may be a run's branch, or have had one merged into it by hand. */
export async function findUnpublishedBaseline(
  { git }: LandJob,
  { trackedAs }: PushRemote,
  tip: string,
): Promise<Obstacle | undefined> {
  const [baseline] = await findBaselines(git, [tip, ...(trackedAs ? ['--not', `--remotes=${trackedAs}/*`] : [])]);
  if (!baseline) return undefined;
  const message = `A push would publish uncommitted work of yours, which the target holds as the baseline ${baseline.slice(0, 10)}.`;
  return { reason: 'push-failed', message, hint: 'Take that commit out, or push the target yourself.' };
}

/** `known` is the remote's tip that `commit` was built on. */
export async function pushTarget(
  job: LandJob,
  remote: PushRemote,
  { branch, commit, known }: { branch: string; commit: string; known: string | undefined },
  landing: readonly string[],
): Promise<Advance> {
  reportStep(job.options, 'push', `Pushing ${branch}`);
  const failure = await pushWithFences(job.clone, remote, { branch, commit }, landing);
  if (!failure) {
    job.result.pushedTo = remote.label;
    return 'done';
  }
  if (failure.kind === 'lost')
    return { reason: 'taken-over', message: `${describeLost(failure.branch, remote.label)}.` };
  // A race that the server notices is not worded as one, so the remote is asked.
  if (failure.kind !== 'silent' && (await readRemoteTip(job, remote, branch)) !== known) return 'again';
  if (failure.kind === 'behind') return diverged(remote, branch);
  const hint =
    failure.kind === 'silent'
      ? 'Check the network, or raise --push-timeout for a slow hook.'
      : 'Mend that; Coppice shows no prompt for a password.';
  return {
    reason: 'push-failed',
    message: `The push to ${printable(remote.label)} failed: ${printable(failure.said)}`,
    hint,
  };
}
