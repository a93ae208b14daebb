import { CoppiceError, printable } from '@coppice/core';
import {
  diffTrees,
  editTree,
  type Git,
  type IndexEdit,
  readBlob,
  removalOf,
  type TreeChange,
  treeHasPath,
  writeBlob,
} from '@coppice/git';
import type { WorktreeRecord } from '@coppice/store';
import { markerPattern, removeBlocks, toBody, toLatin1 } from './blocks.ts';
import { sidecarMatcher } from './matcher.ts';

/** Takes sidecars out of the trees of one run. */
export interface Cleaner {
  git: Git;
  record: WorktreeRecord;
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
  const clean = await stripBlocks(git, record, record.initialCommit, withoutFiles, scratch);
  return {
    tree: clean,
    removed: sidecars.map(({ path }) => path),
    changes: clean === tree ? changes : await diffTrees(git, record.initialCommit, clean),
  };
}

/** Strips the blocks from every file that differs from `base`, also where the run moved or copied one. */
export async function stripBlocks(
  git: Git,
  record: WorktreeRecord,
  base: string,
  tree: string,
  scratch: string,
): Promise<string> {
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

export function damagedBlock(path: string): CoppiceError {
  return new CoppiceError('INVALID_SIDECAR', `The markers of the engine's block in ${printable(path)} are damaged.`, {
    hint: 'Delete what is left of the block from that file, and from any commit of the run that has it in that state.',
    files: [path],
  });
}

/** Both markers are gone, and the block's lines are still there. */
async function lostItsMarkers(
  git: Git,
  { status, oldOid }: TreeChange,
  content: string,
  text: string,
): Promise<boolean> {
  const lines = `\n${toBody(toLatin1(text))}\n`;
  const holdsText = (version: string): boolean => `\n${toBody(version)}\n`.includes(lines);
  return lines.trim() !== '' && holdsText(content) && (status === 'added' || !holdsText(await readText(git, oldOid)));
}

async function readText(git: Git, oid: string): Promise<string> {
  return (await readBlob(git, oid)).toString('latin1');
}
