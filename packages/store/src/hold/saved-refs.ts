import { hasCode } from '@coppice/core';
import { areObjectsWhole, branchRef, type Git, listCommits, readRef, tipsOf, updateRefs } from '@coppice/git';
import { branchKey } from '../clone/layout.ts';
import { branchKeyOfSavedRef, LASTING_REFS, type SavedKind, savedRef } from '../clone/ref-names.ts';
import { moveRefDurably, proveWork, withSyncedWrites } from './proof.ts';

const USERS_REFS = ['refs/heads', 'refs/remotes', 'refs/tags'];

/** Gives a commit a ref that Coppice deletes only on request, and proves it to be whole and on the disk. */
export async function saveCommit(git: Git, branch: string, kind: SavedKind, commit: string): Promise<string> {
  const ref = savedRef(branch, kind, commit);
  const move = { ref, from: (await readRef(git, ref)) ?? null, to: commit };
  // The branch may be deleted next, so what it holds does not count as known.
  await moveRefDurably(withReflog(git), move, `saved from ${branch}`, selectRefs(USERS_REFS, branchRef(branch)));
  return ref;
}

export interface ToSave {
  branch: string;
  kind: SavedKind;
  commit: string;
}

/** Reftable cuts a longer entry of a log short. */
const LONGEST_LOG_BYTES = 1800;

/** As `saveCommit`, with a few git processes for them all. `known` are refs that will stay. */
export async function saveCommits(git: Git, commits: readonly ToSave[], known: readonly string[]): Promise<void> {
  // One update has one reason for all of its logs, so that names each branch.
  const groups: { names: string; refs: Map<string, string> }[] = [];
  for (const { branch, kind, commit } of commits) {
    const last = groups.at(-1);
    const group =
      last && Buffer.byteLength(last.names + branch) < LONGEST_LOG_BYTES ? last : { names: '', refs: new Map() };
    if (group !== last) groups.push(group);
    if (!group.names.endsWith(` ${branch}`)) group.names += ` ${branch}`;
    group.refs.set(savedRef(branch, kind, commit), commit);
  }
  for (const { names, refs } of groups) {
    await updateRefs(
      withSyncedWrites(withReflog(git)),
      Array.from(refs, ([ref, to]) => ({ ref, to })),
      `saved from${names}`,
    );
    const [ref = '', ...otherRefs] = refs.keys();
    await proveWork(git, { ref, otherRefs }, known).catch(async (error: unknown) => {
      // A ref to work that is not whole would make every `git gc` fail.
      for (const one of hasCode(error, 'OBJECTS_MISSING') ? refs.keys() : []) {
        if (!(await areObjectsWhole(git, [one, '--not', ...known])))
          await updateRefs(git, [{ ref: one, to: null }], 'take back');
      }
      throw error;
    });
  }
}

export function setSavedRef(git: Git, branch: string, ref: string, to: string | null): Promise<void> {
  return updateRefs(withReflog(git), [{ ref, to }], `saved from ${branch}`);
}

/** Takes the subject of a saved ref's log. */
export function readSavedBranch(ref: string, subject: string): string | null {
  const names = /^coppice: saved from (.+)$/s.exec(subject)?.[1]?.split(' ') ?? [];
  if (names.length < 2) return names[0] ?? null;
  const key = branchKeyOfSavedRef(ref);
  return names.find((name) => keyOf(name) === key) ?? null;
}

/** Each of the refs that were saved together names all of their branches. */
const keys = new Map<string, string>();

function keyOf(branch: string): string {
  const key = keys.get(branch) ?? branchKey(branch);
  keys.set(branch, key);
  return key;
}

/** Saves those of `commits` that no lasting ref reaches, and returns the refs. */
export async function saveUnreachable(git: Git, branch: string, kind: SavedKind, commits: string[]): Promise<string[]> {
  const refs: string[] = [];
  for (const commit of await findUnreachable(git, commits)) refs.push(await saveCommit(git, branch, kind, commit));
  return refs;
}

/**
 * Those of `commits` that no lasting ref or stash reaches, less any that another of them reaches. The branch `except`
 * does not count. Nor do the HEADs of worktrees, which `--all` would add.
 */
export async function findUnreachable(git: Git, commits: readonly string[], except?: string): Promise<string[]> {
  if (commits.length === 0) return [];
  const lasting = [...selectRefs([...USERS_REFS, ...LASTING_REFS], except && branchRef(except)), '--glob=refs/stas[h]'];
  return tipsOf(await listCommits(git, ['--ignore-missing', ...new Set(commits), '--not', ...lasting]));
}

/** Whether `ref`, a branch or a remote-tracking one, is the only lasting ref that reaches `commit`. */
export async function isOnlyOn(git: Git, ref: string, commit: string): Promise<boolean> {
  const others = selectRefs([...USERS_REFS, ...LASTING_REFS], ref);
  return (await listCommits(git, ['--max-count=1', commit, '--not', ...others])).length > 0;
}

/** Arguments of `git rev-list` for the refs below `prefixes`. */
function selectRefs(prefixes: readonly string[], exceptRef: string | undefined): string[] {
  return prefixes.flatMap((prefix) => [...(exceptRef ? [`--exclude=${exceptRef}`] : []), `--glob=${prefix}`]);
}

/** The ref's log says when it was saved and from where. */
function withReflog(git: Git): Git {
  return { ...git, settings: ['core.logAllRefUpdates=always'] };
}
