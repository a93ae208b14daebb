import { join } from 'node:path';
import { randomId } from '@coppice/core';
import { fetchRef, listRefCommits, listRefs, type RefCommit, retryBriefly, updateRefs } from '@coppice/git';
import { withShortLock } from '@coppice/lease';
import { branchKey } from '../clone/layout.ts';
import { type Remote, withFetchErrors } from './remote.ts';

/** On a remote: the fence of each published run. */
const RUN_REFS = 'refs/coppice/runs';
/** In a clone: copies of those, for as long as they are being read. */
const FETCHED_RUN_REFS = 'refs/coppice/fetching/runs';

export function fenceRef(branch: string): string {
  return `${RUN_REFS}/${branchKey(branch)}`;
}

/**
 * Fetches the fence of one branch, or all of them. `read` gets them under their names on the remote, and a ref keeps
 * their commits until it returns. Their files come at once: the remote drops them when the fence moves or goes.
 */
export function withFetchedFences<T>(
  remote: Remote,
  branch: string | undefined,
  read: (fences: RefCommit[]) => Promise<T>,
): Promise<T> {
  const { clone, git } = remote;
  const key = branch === undefined ? '' : branchKey(branch);
  const into = `${FETCHED_RUN_REFS}/${key || 'all'}`;
  const clear = async (): Promise<void> => {
    const left = [...(await listRefs(clone.git, [into])).keys()].map((ref) => ({ ref, to: null }));
    await updateRefs(clone.git, left, 'fetch');
  };
  const request = { runId: randomId(), purpose: 'fetching a published run', waitMs: Infinity, signal: git.signal };
  return withShortLock(join(clone.store, 'locks', `fetch-runs-${key || 'all'}`), request, async () => {
    // A fetch that was killed may have left some.
    await clear();
    try {
      // A pattern that matches nothing is no failure, so a missing run needs no question of its own.
      const fetch = (): Promise<void> => fetchRef(remote, `${RUN_REFS}/${key}*`, `${into}/${key}*`, { whole: true });
      await withFetchErrors(remote, () => retryBriefly(fetch));
      const fences = (await listRefCommits(git, into)).map((one) => ({ ...one, ref: one.ref.replace(into, RUN_REFS) }));
      return await read(fences.filter(({ ref }) => branch === undefined || ref === fenceRef(branch)));
    } finally {
      await clear();
    }
  });
}
