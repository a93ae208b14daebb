import { withTemporaryFolder } from '@coppice/core';
import {
  type Committer,
  diffTrees,
  editTree,
  type Git,
  listCommits,
  type MergeResult,
  mergeTrees,
  readCommit,
  readCommits,
  SCRATCH_COMMITTER,
  type Stage,
  type StoredCommit,
  writeCommit,
  writeEmptyTree,
} from '@coppice/git';

export interface OwnCommits {
  /** Parents first, merges included. */
  commits: StoredCommit[];
  /** The baselines that were among them, and are left out. */
  baselines: string[];
}

export interface MoveConflict {
  /** The commit that does not fit. */
  commit: StoredCommit;
  /** The new tip so far, which that commit was to follow. */
  onto: string;
  /** Has conflict markers. */
  tree: string;
  files: string[];
  stages: Stage[];
}

export interface MoveOptions {
  committer: Committer;
  /** Takes the sidecars out of one of the run's trees. */
  clean?: ((tree: string) => Promise<string>) | undefined;
  /** Gives a commit's new message. */
  reword?: ((commit: StoredCommit) => string) | undefined;
  /** Returns the tree that settles a conflict, or undefined to give up. */
  resolve?: ((conflict: MoveConflict) => Promise<string | undefined>) | undefined;
}

export interface Tip {
  commit: string;
  tree: string;
}

export interface Moved extends Tip {
  /** The new commits, oldest first. */
  commits: string[];
}

/** `others` are the commits whose history is not the run's: its base, and its target. */
export async function listOwnCommits(git: Git, tip: string, others: readonly string[]): Promise<OwnCommits> {
  const nodes = await listCommits(git, [tip, '--not', ...others]);
  const all = await readCommits(
    git,
    nodes.map(({ commit }) => commit),
  );
  return {
    commits: all.filter((commit) => !isBaseline(commit)),
    baselines: all.filter(isBaseline).map(({ commit }) => commit),
  };
}

export function isBaseline({ message }: StoredCommit): boolean {
  return /^Coppice-Baseline: [0-9a-z]*$/m.test(message);
}

/** Returns the new tip, or the first conflict that was not settled. Only writes objects. */
export async function moveCommits(
  git: Git,
  commits: readonly StoredCommit[],
  onto: string | Tip,
  options: MoveOptions,
): Promise<Moved | { conflict: MoveConflict }> {
  const start = typeof onto === 'string' ? { commit: onto, tree: (await readCommit(git, onto)).tree } : onto;
  const moved: Moved = { ...start, commits: [] };
  const settle = async (commit: StoredCommit, merged: MergeResult): Promise<string | MoveConflict> => {
    if (merged.clean) return merged.tree;
    const conflict = { commit, onto: moved.commit, tree: merged.tree, files: merged.conflicts, stages: merged.stages };
    return (await options.resolve?.(conflict)) ?? conflict;
  };

  const last = commits.findLastIndex(({ parents }) => parents.length > 1);
  const merge = commits[last];
  const settled =
    merge && (await settle(merge, await mergeCommits(git, commits.slice(0, last + 1), start.commit, options.clean)));
  if (typeof settled === 'object') return { conflict: settled };

  for (const [at, commit] of commits.entries()) {
    let tree: string | MoveConflict | undefined = settled;
    if (at !== last) {
      if (commit.parents.length > 1) continue;
      const picked = await pick(git, commit, moved, options);
      tree = settled && at < last ? await takeConflictsFrom(git, settled, picked) : await settle(commit, picked);
    }
    if (typeof tree === 'object') return { conflict: tree };
    if (tree && (tree !== moved.tree || (await wasEmpty(git, commit)))) await append(git, moved, commit, tree, options);
  }
  return moved;
}

/** Merges all that `commits` did, less what they took in from elsewhere, with `onto`. */
export async function mergeCommits(
  git: Git,
  commits: readonly StoredCommit[],
  onto: string,
  clean: MoveOptions['clean'],
): Promise<MergeResult> {
  const own = new Set(commits.map(({ commit }) => commit));
  const base = [...new Set(commits.flatMap(({ parents }) => parents).filter((parent) => !own.has(parent)))];
  const tree = commits.at(-1)?.tree ?? onto;
  return mergeTrees(git, { base, ours: onto, theirs: clean ? await clean(tree) : tree });
}

async function pick(
  git: Git,
  { commit, tree, parents }: StoredCommit,
  moved: Moved,
  { clean }: MoveOptions,
): Promise<MergeResult> {
  const [parent] = parents;
  const ours = moved.commit;
  if (parent && !clean) {
    if (parent === ours) return { clean: true, tree, conflicts: [], stages: [] };
    return mergeTrees(git, { base: parent, ours, theirs: commit, isPick: true });
  }
  const before = parent ? (await readCommit(git, parent)).tree : await writeEmptyTree(git);
  const content = { tree: (await clean?.(before)) ?? before, parents: [], message: 'base' };
  const base = await writeCommit(git, content, SCRATCH_COMMITTER);
  return mergeTrees(git, { base, ours, theirs: (await clean?.(tree)) ?? tree });
}

async function takeConflictsFrom(git: Git, settled: string, { clean, tree, conflicts }: MergeResult): Promise<string> {
  if (clean) return tree;
  const edits = (await diffTrees(git, tree, settled)).filter(({ path }) => conflicts.includes(path));
  return withTemporaryFolder((scratch) => editTree(git, tree, edits, scratch));
}

/** A commit that its author made with no change in it is kept, as by a rebase. */
async function wasEmpty(git: Git, { tree, parents: [parent, other] }: StoredCommit): Promise<boolean> {
  return parent !== undefined && other === undefined && (await readCommit(git, parent)).tree === tree;
}

async function append(git: Git, moved: Moved, old: StoredCommit, tree: string, options: MoveOptions): Promise<void> {
  const { committer, reword } = options;
  const message = reword?.(old) ?? old.message;
  const isInPlace = old.parents.join() === moved.commit && tree === old.tree && message === old.message;
  moved.commit =
    isInPlace && (old.isSigned || !committer.sign)
      ? old.commit
      : await writeCommit(git, { ...old, tree, message, parents: [moved.commit] }, committer);
  moved.tree = tree;
  moved.commits.push(moved.commit);
}
