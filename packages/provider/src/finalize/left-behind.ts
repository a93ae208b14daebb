import { type Git, listRefs, type ReflogEntry, readReflog } from '@coppice/git';

/** How git's log of HEAD words a commit that was made there. These words are not translated. */
const MADE_HERE =
  /^(commit|cherry-pick|revert|am)\b|^[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\):|: Merge made by/;

/** Commits that only this worktree remembers: where a detached HEAD was when the run moved on, and its private refs. */
export async function findLeftBehind(git: Git, reflog?: readonly ReflogEntry[]): Promise<string[]> {
  const entries = reflog ?? (await readReflog(git, 'HEAD'));
  const detached = entries.flatMap(
    ({ subject }) => /^checkout: moving from ([0-9a-f]{40,}) to /.exec(subject)?.[1] ?? [],
  );
  return [...detached, ...(await listRefs(git, ['refs/worktree'])).values()];
}

export function wasMadeHere({ subject }: ReflogEntry): boolean {
  return MADE_HERE.test(subject);
}
