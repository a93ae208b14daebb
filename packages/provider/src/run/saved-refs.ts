import { findUnreachable, type Git, updateRefs } from '@coppice/git';
import { branchKey, SAVED_REFS } from '../clone/layout.ts';

export type SavedKind = 'discarded' | 'detached' | 'staged' | 'stash' | 'submodule' | 'with-sidecars';

/** Gives a commit a ref that Coppice deletes only on request. Saving it again changes nothing. */
export async function saveCommit(git: Git, branch: string, kind: SavedKind, commit: string): Promise<string> {
  const ref = `${SAVED_REFS}/${branchKey(branch)}/${kind}-${commit.slice(0, 10)}`;
  await updateRefs(git, [{ ref, to: commit }], `saved from ${branch}`);
  return ref;
}

/** Saves those of `commits` that no lasting ref reaches, and returns the refs. */
export async function saveUnreachable(
  git: Git,
  branch: string,
  kind: SavedKind,
  commits: readonly string[],
): Promise<string[]> {
  const refs: string[] = [];
  for (const commit of await findUnreachable(git, commits)) refs.push(await saveCommit(git, branch, kind, commit));
  return refs;
}
