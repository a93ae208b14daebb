import {
  type CommitNode,
  type Committer,
  diffTrees,
  editTree,
  type Git,
  type IndexEdit,
  listCommits,
  listTouchedPaths,
  readBlob,
  readCommit,
  removalOf,
  type TreeChange,
  treeHasPath,
  writeBlob,
  writeCommit,
} from '@coppice/git';
import { remotePinRef, type WorktreeRecord } from '@coppice/store';
import { damagedBlock, markerPattern, removeBlocks, toBody, toLatin1 } from './blocks.ts';
import { sidecarMatcher } from './matcher.ts';

/** Takes sidecars out of the trees of one run. */
export interface Cleaner {
  git: Git;
  record: Pick<WorktreeRecord, 'id' | 'initialCommit' | 'sidecarPatterns' | 'sidecars' | 'blocks'>;
  scratch: string;
  /** Commits from elsewhere that the run built on. What they track is no sidecar. */
  upstream: readonly string[];
}

export interface CleanTree {
  tree: string;
  /** The sidecar files that were taken out. */
  removed: string[];
  /** How `tree` differs from the worktree's initial commit. */
  changes: TreeChange[];
}

/** Returns `tree` itself if it holds no sidecar. */
export async function cleanTree({ git, record, scratch, upstream }: Cleaner, tree: string): Promise<CleanTree> {
  const isSidecar = sidecarMatcher(record);
  const changes = await diffTrees(git, record.initialCommit, tree);
  const sidecars: TreeChange[] = [];
  for (const change of changes.filter(({ status, path }) => status === 'added' && isSidecar(path))) {
    const tracked = await Promise.all(upstream.map((commit) => treeHasPath(git, commit, change.path)));
    if (!tracked.includes(true)) sidecars.push(change);
  }
  const withoutFiles = await editTree(git, tree, sidecars.map(removalOf), scratch);
  const clean = await stripBlocks({ git, record, scratch }, record.initialCommit, withoutFiles);
  return {
    tree: clean,
    removed: sidecars.map(({ path }) => path),
    changes: clean === tree ? changes : await diffTrees(git, record.initialCommit, clean),
  };
}

/** Strips the blocks from every file that differs from `base`, also where the run moved or copied one. */
export async function stripBlocks(cleaner: Omit<Cleaner, 'upstream'>, base: string, tree: string): Promise<string> {
  const { git, record, scratch } = cleaner;
  if (record.blocks.length === 0) return tree;
  const marked = await diffTrees(git, base, tree, ['--pickaxe-regex', `-S${markerPattern(record.id)}`]);
  const edits: IndexEdit[] = [];
  for (const change of await diffTrees(git, base, tree)) {
    const block = record.blocks.find(({ path }) => path === change.path);
    if (!change.mode.startsWith('100') || !(block || marked.some(({ path }) => path === change.path))) continue;
    const content = await readText(git, change.oid);
    const stripped = removeBlocks(content, record.id);
    if (!stripped) throw damagedBlock(change.path);
    const hasNoMarkers = block && stripped.bodies.length === 0;
    if (hasNoMarkers && (await lostItsMarkers(git, change, content, block.text))) throw damagedBlock(change.path);
    if (stripped.bodies.length === 0) continue;
    const onlyForBlock = change.status === 'added' && block?.createdFile !== false && stripped.rest.trim() === '';
    edits.push(
      onlyForBlock ? removalOf(change) : { ...change, oid: await writeBlob(git, Buffer.from(stripped.rest, 'latin1')) },
    );
  }
  return editTree(git, tree, edits, scratch);
}

/** Both markers are gone, and the block's lines are still there. */
async function lostItsMarkers(git: Git, change: TreeChange, content: string, text: string): Promise<boolean> {
  const { status, oldOid } = change;
  const lines = `\n${toBody(toLatin1(text))}\n`;
  const holdsText = (version: string): boolean => `\n${toBody(version)}\n`.includes(lines);
  return lines.trim() !== '' && holdsText(content) && (status === 'added' || !holdsText(await readText(git, oldOid)));
}

async function readText(git: Git, oid: string): Promise<string> {
  return (await readBlob(git, oid)).toString('latin1');
}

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
  const commits = own.map(({ commit }) => commit);
  const mayHoldSidecars =
    own.length > 0 && (record.blocks.length > 0 || (await listTouchedPaths(git, commits)).some(sidecarMatcher(record)));
  if (!mayHoldSidecars) return { tip, replaced, published: [] };

  // The pins stand for the remote-tracking branches of a sandboxed run.
  const pushed = ['--remotes', `--glob=${remotePinRef(record.id, 'published', '*')}`];
  const unpushed = new Set(
    (await listCommits(git, [tip, '--not', record.initialCommit, ...pushed])).map(({ commit }) => commit),
  );
  const changesNothing = async ([parent, ...others]: readonly string[], tree: string): Promise<boolean> =>
    parent !== undefined && others.length === 0 && (await diffTrees(git, parent, tree)).length === 0;
  for (const commit of commits) {
    const old = await readCommit(git, commit);
    const { tree } = await cleanTree(cleaner, old.tree);
    if (!unpushed.has(commit)) {
      for (const { path } of await diffTrees(git, old.tree, tree)) published.add(path);
      continue;
    }
    const parents = [...new Set(old.parents.map((parent) => replaced.get(parent) ?? parent))];
    if (tree === old.tree && parents.join() === old.parents.join()) continue;
    const isEmptied = (await changesNothing(parents, tree)) && !(await changesNothing(old.parents, old.tree));
    replaced.set(commit, (isEmptied && parents[0]) || (await writeCommit(git, { ...old, tree, parents }, committer)));
  }

  const result = { tip: replaced.get(tip) ?? tip, replaced, published: [...published] };
  if (published.size === 0) return result;
  const before = (await readCommit(git, result.tip)).tree;
  const { tree } = await cleanTree(cleaner, before);
  const removal = { tree, parents: [result.tip], message: "Remove the engine's files\n" };
  return tree === before ? result : { ...result, tip: await writeCommit(git, removal, committer) };
}
