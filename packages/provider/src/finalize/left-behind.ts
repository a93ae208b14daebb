import { type Git, listRefs, type ReflogEntry, readReflog } from '@coppice/git';

/** Commits that only this worktree remembers: where a detached HEAD was when the run moved on, and its private refs. */
export async function findLeftBehind(git: Git, reflog?: readonly ReflogEntry[]): Promise<string[]> {
  const entries = reflog ?? (await readReflog(git, 'HEAD'));
  const detached = entries.flatMap(
    ({ subject }) => /^checkout: moving from ([0-9a-f]{40,}) to /.exec(subject)?.[1] ?? [],
  );
  return [...detached, ...(await listRefs(git, ['refs/worktree'])).values()];
}
