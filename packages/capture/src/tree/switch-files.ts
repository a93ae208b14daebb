// Takes a worktree that holds work from one set of files to another. Sidecars and ignored files stay where they are.
import { constants, copyFileSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, isPresent } from '@coppice/core';
import {
  checkOutTree,
  diffTrees,
  editTree,
  type Git,
  removalOf,
  SCRATCH_COMMITTER,
  type Stage,
  setEntries,
  setStages,
  unstagePaths,
} from '@coppice/git';
import { gitIn, makeScratch, type PresentWorktree, withSyncedWrites } from '@coppice/store';
import { cleanTree } from '../sidecars/clean-tree.ts';
import { foldersAbove } from '../sidecars/folders.ts';
import { writeSidecarBlock } from '../sidecars/write.ts';
import { readWorktree } from './read-worktree.ts';

export interface CurrentFiles {
  /** On a private index that has the files as they are. */
  git: Git;
  /** A tree-ish of them, without sidecars and without what was `leftOut`. */
  tree: string;
  /** What the private index has and `tree` has not. */
  kept: string[];
  /** The paths that are in conflict in the real index. */
  unmerged: string[];
  /** The files in which the engine's block is damaged, and so is still in `tree`. */
  damaged: string[];
}

/** What `onto` tracks is no sidecar. `leftOut` was in no tree earlier, and stays out even if git no longer ignores it. */
export async function readCurrentFiles(
  { run, gitDir }: PresentWorktree,
  { onto, leftOut }: { onto: string; leftOut: readonly string[] },
): Promise<CurrentFiles> {
  const { clone, record } = run;
  const scratch = makeScratch(run);
  const checkout = withSyncedWrites(gitIn(clone, record.path));
  const committing = { message: 'Work so far\n', committer: () => SCRATCH_COMMITTER };
  const capture = await readWorktree({ git: checkout, gitDir, record, scratch }, committing);
  const git = capture.checkouts[0]?.git ?? checkout;
  const cleaner = { git, record, scratch, upstream: [onto] };
  const damaged: string[] = [];
  const clean = await cleanTree(cleaner, capture.tree).catch((error: { files?: string[] }) => {
    if (!hasCode(error, 'INVALID_SIDECAR')) throw error;
    damaged.push(...(error.files ?? []));
    return cleanTree({ ...cleaner, record: { ...record, blocks: [] } }, capture.tree);
  });
  const names = new Set(leftOut);
  const added = (await diffTrees(git, onto, clean.tree)).filter(({ status }) => status === 'added');
  const strays = added.filter(({ path }) => [path, ...foldersAbove(path)].some((name) => names.has(name)));
  const tree = await editTree(git, clean.tree, strays.map(removalOf), scratch);
  const kept = [...clean.removed, ...strays.map(({ path }) => path)];
  return { git, tree, kept, unmerged: capture.conflicts, damaged };
}

/** The entries of `leftOut` that would be overwritten if `added` were written below `top`. */
export function findInTheWay(top: string, leftOut: readonly string[], added: readonly string[]): string[] {
  const files = new Set(added);
  const folders = new Set(added.flatMap(foldersAbove));
  const names = new Set(leftOut);
  const isReplaced = (name: string): boolean =>
    files.has(name) || folders.has(`${name}/`) || foldersAbove(name).some((folder) => files.has(folder.slice(0, -1)));
  const isInFolder = (path: string): boolean => foldersAbove(path).some((folder) => names.has(folder));
  return [...leftOut.filter(isReplaced), ...added.filter((path) => isInFolder(path) && isPresent(join(top, path)))];
}

/** Overwrites the files, so a ref must have whatever of `current` is not in `wanted`. Leaves HEAD as it is. */
export async function switchFiles(
  { run, gitDir }: PresentWorktree,
  { git, kept }: CurrentFiles,
  wanted: { files: string; index: string; stages?: readonly Stage[] },
): Promise<void> {
  run.lease.assertHeld();
  await unstagePaths(git, kept);
  await checkOutTree(git, wanted.files, { onSpawn: (pid) => run.lease.addWorker(pid) });
  await setEntries(git, await diffTrees(git, wanted.files, wanted.index));
  await setStages(git, wanted.stages ?? []);
  if (git.indexFile) replaceIndex(gitDir, git.indexFile);
  for (const { path, text, createdFile } of run.record.blocks) {
    if (createdFile || isPresent(join(run.record.path, path))) await writeSidecarBlock(run, path, text);
  }
}

/** Under git's own lock. The index keeps its time, by which git knows which of its entries to trust. */
function replaceIndex(gitDir: string, file: string): void {
  const lock = join(gitDir, 'index.lock');
  const { atime, mtime } = statSync(file);
  copyFileSync(file, lock, constants.COPYFILE_EXCL);
  utimesSync(lock, atime, mtime);
  renameSync(lock, join(gitDir, 'index'));
}
