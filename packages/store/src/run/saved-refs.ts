import { findUnreachable, type Git, readRef, updateRefs, usersRefs } from '@coppice/git';
import { branchKey, SAVED_REFS } from '../clone/layout.ts';
import { moveRefDurably } from './proof.ts';

export type SavedKind =
  | 'base'
  | 'baseline'
  | 'before-apply'
  | 'before-teardown'
  | 'discarded'
  | 'detached'
  | 'nested'
  | 'rewritten'
  | 'staged'
  | 'stash'
  | 'submodule'
  | 'with-baseline'
  | 'with-sidecars';

/** Gives a commit a ref that Coppice deletes only on request, and proves it to be whole and on the disk. */
export async function saveCommit(git: Git, branch: string, kind: SavedKind, commit: string): Promise<string> {
  const ref = `${SAVED_REFS}/${branchKey(branch)}/${kind}-${commit.slice(0, 10)}`;
  const move = { ref, from: (await readRef(git, ref)) ?? null, to: commit };
  // The branch may be deleted next, so what it holds does not count as known.
  await moveRefDurably(withReflog(git), move, `saved from ${branch}`, usersRefs(branch));
  return ref;
}

export function setSavedRef(git: Git, branch: string, ref: string, to: string | null): Promise<void> {
  return updateRefs(withReflog(git), [{ ref, to }], `saved from ${branch}`);
}

/** Takes the subject of a saved ref's log. */
export function readSavedBranch(subject: string): string | null {
  return /^coppice: saved from (.+)$/s.exec(subject)?.[1] ?? null;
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

/** The ref's log says when it was saved and from where. */
function withReflog(git: Git): Git {
  return { ...git, settings: ['core.logAllRefUpdates=always'] };
}
