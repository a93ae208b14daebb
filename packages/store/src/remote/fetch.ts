import { join } from 'node:path';
import { CoppiceError, nameWithHash, printable, randomId } from '@coppice/core';
import {
  branchOf,
  branchRef,
  fetchRef,
  findBranchNameFault,
  listRemoteRefs,
  readRef,
  retryBriefly,
  updateRefs,
} from '@coppice/git';
import { withShortLock } from '@coppice/lease';
import { fetchingRef } from '../clone/ref-names.ts';
import { reportStep } from '../config/context.ts';
import { type Remote, trackingRef, withFetchErrors } from './remote.ts';

/** `ref` is the branch's remote-tracking ref. */
type FetchedBranch = { ref: string; commit: string };
/** A fetch that stalls ends by itself, so this is only for one whose process is paused. */
const LOCK_WAIT_MS = 30 * 60_000;

/** `HEAD` stands for the remote's default branch. */
export async function fetchBranch(remote: Remote, name: string): Promise<FetchedBranch> {
  const fetched = await fetchBranchIfPresent(remote, name);
  if (fetched) return fetched;
  const what = name === 'HEAD' ? 'default branch' : `branch "${printable(name)}"`;
  throw new CoppiceError('INVALID_REF', `${printable(remote.remote)} has no ${what}.`, {
    hint: "Give a branch's name as the remote has it, without the remote's own. --from starts at a local one.",
  });
}

export function fetchBranchIfPresent(remote: Remote, name: string): Promise<FetchedBranch | undefined> {
  return withFetchErrors(remote, async () => {
    if (name !== 'HEAD' && findBranchNameFault(name)) return undefined;
    reportStep(remote, 'fetch', `Fetching ${name} from ${remote.remote}`);
    // Asking first needs no lock, and tells a missing branch from a failure without reading git's words.
    const { refs, head = '' } = await listRemoteRefs(remote, [name === 'HEAD' ? name : branchRef(name)]);
    const [tip] = refs.values();
    const branch = name === 'HEAD' ? branchOf(head) : name;
    if (!tip || !branch) return undefined;
    const ref = trackingRef(remote.remote, branch);
    const ifCurrent = async (): Promise<string | undefined> =>
      (await readRef(remote.git, ref)) === tip ? tip : undefined;
    const commit =
      (await ifCurrent()) ??
      (await withFetchLock(remote, async () => (await ifCurrent()) ?? fetchCommit(remote, branchRef(branch), ref)));
    return { ref, commit };
  });
}

/** Returns the head of a GitHub pull request or a GitLab merge request, and leaves no ref behind. */
export function fetchPullRequest(remote: Remote, number: number | string): Promise<string> {
  return withFetchErrors(remote, async () => {
    reportStep(remote, 'fetch', `Fetching pull request ${number} from ${remote.remote}`);
    const names = [`refs/pull/${number}/head`, `refs/merge-requests/${number}/head`];
    const { refs } = await listRemoteRefs(remote, names);
    const ref = names.find((name) => refs.has(name));
    if (!ref) {
      throw new CoppiceError('INVALID_REF', `${printable(remote.remote)} has no pull request ${number}.`, {
        hint: `It has neither ${names.join(' nor ')}. If that remote is a fork, name the upstream one with --remote.`,
      });
    }
    const into = fetchingRef(remote.remote);
    return withFetchLock(remote, () =>
      fetchCommit(remote, ref, into).finally(() => updateRefs(remote.clone.git, [{ ref: into, to: null }], 'fetch')),
    );
  });
}

/** Not the repository lock, so that a slow remote holds up only those who need it too. */
function withFetchLock<T>({ clone, remote, git }: Remote, step: () => Promise<T>): Promise<T> {
  const request = { runId: randomId(), purpose: `fetching from ${remote}`, waitMs: LOCK_WAIT_MS, signal: git.signal };
  return withShortLock(join(clone.store, 'locks', `fetch-${nameWithHash(remote)}`), request, step);
}

async function fetchCommit(remote: Remote, ref: string, into: string): Promise<string> {
  // Another tool may be moving the same ref, or adding a worktree.
  await retryBriefly(() => fetchRef(remote, ref, into));
  const commit = await readRef(remote.git, into);
  if (commit) return commit;
  throw new CoppiceError('FETCH_FAILED', `Git fetched ${printable(ref)} and wrote no ref for it.`, {
    hint: 'It does that when the remote is a shallow clone. Fetch it yourself with --update-shallow.',
  });
}
