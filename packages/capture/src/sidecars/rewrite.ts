import {
  type CommitNode,
  type Committer,
  diffTrees,
  listCommits,
  listTouchedPaths,
  readCommit,
  writeCommit,
} from '@coppice/git';
import { type Cleaner, cleanTree } from './clean-tree.ts';
import { sidecarMatcher } from './matcher.ts';

export interface Rewrite {
  tip: string;
  /** The new commit for each old one that was rewritten or dropped. */
  replaced: Map<string, string>;
  /** The files with sidecar content in commits that were pushed, and so stay as they are. */
  published: string[];
}

/** Rebuilds the run's own commits without their sidecars. Moves no ref. `own` has parents before children. */
export async function rewriteHistory(
  cleaner: Cleaner,
  tip: string,
  own: readonly CommitNode[],
  committer: Committer,
): Promise<Rewrite> {
  const { git, record } = cleaner;
  const replaced = new Map<string, string>();
  const published = new Set<string>();
  if (!(await mayHoldSidecars(cleaner, own))) return { tip, replaced, published: [] };

  const unpushed = new Set(
    (await listCommits(git, [tip, '--not', record.initialCommit, '--remotes'])).map(({ commit }) => commit),
  );
  for (const { commit } of own) {
    const old = await readCommit(git, commit);
    const { tree } = await cleanTree(cleaner, old.tree);
    if (!unpushed.has(commit)) {
      for (const { path } of await diffTrees(git, old.tree, tree)) published.add(path);
      continue;
    }
    const parents = [...new Set(old.parents.map((parent) => replaced.get(parent) ?? parent))];
    if (tree === old.tree && parents.join() === old.parents.join()) continue;
    const emptied =
      (await changesNothing(cleaner, parents, tree)) && !(await changesNothing(cleaner, old.parents, old.tree));
    replaced.set(
      commit,
      emptied && parents[0] ? parents[0] : await writeCommit(git, { ...old, tree, parents }, committer),
    );
  }

  const rewritten = replaced.get(tip) ?? tip;
  return {
    tip: published.size > 0 ? await addRemovalCommit(cleaner, rewritten, committer) : rewritten,
    replaced,
    published: [...published],
  };
}

async function mayHoldSidecars({ git, record }: Cleaner, own: readonly CommitNode[]): Promise<boolean> {
  if (own.length === 0) return false;
  if (record.blocks.length > 0) return true;
  const commits = own.map(({ commit }) => commit);
  return (await listTouchedPaths(git, commits)).some(sidecarMatcher(record));
}

async function changesNothing({ git }: Cleaner, parents: readonly string[], tree: string): Promise<boolean> {
  return parents[0] !== undefined && parents.length === 1 && (await diffTrees(git, parents[0], tree)).length === 0;
}

async function addRemovalCommit(cleaner: Cleaner, tip: string, committer: Committer): Promise<string> {
  const before = (await readCommit(cleaner.git, tip)).tree;
  const { tree } = await cleanTree(cleaner, before);
  if (tree === before) return tip;
  return writeCommit(cleaner.git, { tree, parents: [tip], message: "Remove the engine's files\n" }, committer);
}
