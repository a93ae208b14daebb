import { allOf } from '@coppice/core';
import { type Git, listRefs, type ReflogEntry, readReflog } from '@coppice/git';

export const PRIVATE_REFS = 'refs/worktree/';

/** How git's log of HEAD words a commit that was made there. These words are not translated. */
const MADE_HERE =
  /^(commit|cherry-pick|revert|am)\b|^[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\):|: Merge made by/;

/** Commits that only this worktree remembers: where a detached HEAD was when the run moved on, and its private refs. */
export async function findLeftBehind(git: Git): Promise<string[]> {
  return pickLeftBehind(...(await allOf([readReflog(git, 'HEAD'), listRefs(git, [PRIVATE_REFS])])));
}

export function pickLeftBehind(reflog: readonly ReflogEntry[], refs: ReadonlyMap<string, string>): string[] {
  const detached = reflog.flatMap(
    ({ subject }) => /^checkout: moving from ([0-9a-f]{40,}) to /.exec(subject)?.[1] ?? [],
  );
  return [...detached, ...[...refs].flatMap(([ref, commit]) => (ref.startsWith(PRIVATE_REFS) ? [commit] : []))];
}

export function wasMadeHere({ subject }: ReflogEntry): boolean {
  return MADE_HERE.test(subject);
}
