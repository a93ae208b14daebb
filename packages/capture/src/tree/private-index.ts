import { join } from 'node:path';
import { randomId } from '@coppice/core';
import { clearFlag, copyIndex, type Git, type IndexListing, isSparse, readConfig, readTree } from '@coppice/git';

/** A checkout of the source, of a worktree or of a submodule. `git.cwd` is its top. */
export interface Checkout {
  git: Git;
  gitDir: string;
  /** Its path in the outermost checkout, with a slash at the end; empty for that one. */
  prefix: string;
}

export type PrivateGit = Git & { indexFile: string };

/** Git on a copy of the checkout's index, so that the real one is neither locked nor rewritten. */
export async function withPrivateIndex({ git, gitDir }: Checkout, scratch: string): Promise<PrivateGit> {
  const own = onPrivateIndex(git, join(scratch, `index-${randomId()}`));
  if (!copyIndex(join(gitDir, 'index'), own.indexFile)) await readTree(own, 'HEAD');
  return own;
}

/** Only this git reads the file, so from version 2.40 it can do without the checksum, which is half the cost of a write. */
export function onPrivateIndex(git: Git, indexFile: string): PrivateGit {
  return { ...git, indexFile, settings: [...(git.settings ?? []), 'index.skipHash=true'] };
}

/** Clears the flags that make git overlook an edit. Returns the paths that had one. */
export async function revealHiddenEdits(git: PrivateGit, listing: IndexListing): Promise<string[]> {
  const { assumeUnchanged, skipWorktree } = listing;
  // In a sparse checkout git itself clears skip-worktree from each file that is there, and the rest are not deleted.
  const sparse = skipWorktree.length > 0 && isSparse(await readConfig(git));
  const skipped = sparse ? [] : skipWorktree;
  await clearFlag(git, 'assume-unchanged', assumeUnchanged);
  await clearFlag(git, 'skip-worktree', skipped);
  return [...assumeUnchanged, ...skipped];
}
