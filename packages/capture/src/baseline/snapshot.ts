// A snapshot is a tree of the source's files as the user sees them.
//   1. Copy the index with its mtime, by which git decides which files to read again.
//   2. On the copy, clear assume-unchanged and skip-worktree, and add untracked files and those of `git add -N`.
//   3. Run `git stash create`. Where that goes wrong, as on a file that became a folder, stage the changes directly.
//   4. Take out what must not be replayed, and put in a commit for each submodule that has changes.

import { join } from 'node:path';
import { isPresent, listFolder, listNames } from '@coppice/core';
import {
  diffTrees,
  discover,
  editTree,
  type FileListing,
  GITLINK_MODE,
  type Git,
  type IndexEdit,
  isFileMode,
  listFiles,
  readGitLink,
  readSubmoduleNames,
  removalOf,
  revertOf,
  stagePaths,
  stashTrackedFiles,
  type TreeChange,
  writeCommit,
} from '@coppice/git';
import { hasGitEntry, withoutLinkedFolders } from '../tree/links.ts';
import { type Checkout, revealHiddenEdits, withPrivateIndex } from '../tree/private-index.ts';
import { chooseUntracked, type SnapshotJob } from './job.ts';
import { replayFailed } from './source-rules.ts';
import { isSpecialFile, withoutSpecialFiles } from './special-files.ts';
import { type Watch, watchCheckout } from './watch.ts';

export interface Files {
  /** A tree-ish of the working tree. */
  tree: string;
  /** How it differs from HEAD. */
  changes: TreeChange[];
}

export interface Snapshot extends Files {
  hasGitlinks: boolean;
  /** Every untracked path, replayed or not; undefined if `git status` would not show each change to the checkout. */
  untracked: string[] | undefined;
}

/** A checkout, with what is in its index and how its stash differs from HEAD. */
type Stashed = Checkout & FileListing & { changes: TreeChange[] };

/** Writes objects and nothing else. */
export async function snapshotCheckout(checkout: Watch, job: SnapshotJob): Promise<Snapshot> {
  const git = await withPrivateIndex(checkout, job.scratch);
  const listing = await listFiles(git, { untracked: true });
  if (listing.unmerged.length > 0) {
    const files = listing.unmerged.map((path) => checkout.prefix + path);
    const message = `The source has unresolved conflicts in ${listNames(files)}.`;
    throw replayFailed(message, 'Resolve them and `git add` the files', files);
  }
  const untracked = chooseUntracked(checkout, listing, job);
  const revealed = await revealHiddenEdits(git, listing);
  // Once in the index, untracked files and those of `git add -N` are captured with the tracked ones.
  const empty = withoutSpecialFiles(checkout, withoutLinkedFolders(git.cwd, listing.empty), job);
  const refused = await stagePaths(git, [...empty, ...untracked]);
  job.refused.push(...refused.map((path) => checkout.prefix + path));
  const stash = await stashTrackedFiles(git, job.identity, (paths) => withoutSpecialFiles(checkout, paths, job));

  const stashed = { ...checkout, ...listing, changes: await diffTrees(git, checkout.head, stash) };
  const edits = [
    ...findDeletedAgain(stashed, revealed),
    ...leaveOutRepositories(stashed, job),
    ...leaveOut(checkout, stashed.changes, job),
    ...(await snapshotSubmodules(stashed, job)),
  ];
  const tree = await editTree(git, stash, edits, job.scratch);
  const changes = edits.length > 0 ? await diffTrees(git, checkout.head, tree) : stashed.changes;
  const hasGitlinks = listing.gitlinks.size > 0;
  return { tree, changes, hasGitlinks, untracked: statusShowsAllChanges(listing) ? listing.untracked : undefined };
}

function statusShowsAllChanges(listing: FileListing): boolean {
  const { gitlinks, assumeUnchanged, skipWorktree, unmerged, complained } = listing;
  return gitlinks.size + assumeUnchanged.length + skipWorktree.length + unmerged.length === 0 && !complained;
}

/** A stash keeps a file that was staged and then deleted, although the user no longer sees it. */
function findDeletedAgain({ git, skipWorktree, changes }: Stashed, revealed: readonly string[]): IndexEdit[] {
  const sparse = new Set(skipWorktree);
  for (const path of revealed) sparse.delete(path);
  return changes
    .filter(({ path, status }) => status === 'added' && !sparse.has(path) && !isPresent(join(git.cwd, path)))
    .map(revertOf);
}

/** Git lists no repository that stands where a tracked file was, and would take it for a submodule. */
function leaveOutRepositories({ git, prefix, gitlinks, changes }: Stashed, job: SnapshotJob): IndexEdit[] {
  const replaced = changes.filter(
    ({ path, mode, oldMode }) =>
      !isFileMode(mode) && oldMode !== GITLINK_MODE && !gitlinks.has(path) && hasGitEntry(git.cwd, path),
  );
  job.nestedRepositories.push(...replaced.map(({ path }) => `${prefix}${path}/`));
  return replaced.map(removalOf);
}

/** The user's index can hold what `chooseUntracked` would have passed over. */
export function leaveOut({ prefix }: Checkout, changes: readonly TreeChange[], job: SnapshotJob): IndexEdit[] {
  const excluded = changes.filter(({ path }) => job.isExcluded(prefix + path));
  job.excluded.push(...excluded.map(({ path }) => prefix + path));
  const sidecars = changes.filter(({ path, status }) => status === 'added' && job.isSidecar(prefix + path));
  return [...excluded, ...sidecars].map(revertOf);
}

async function snapshotSubmodules(parent: Stashed, job: SnapshotJob): Promise<IndexEdit[]> {
  const { gitlinks, skipWorktree, changes } = parent;
  const edits: IndexEdit[] = [];
  const hasNames = gitlinks.size > 0 && !isSpecialFile(join(parent.git.cwd, '.gitmodules'));
  const names = hasNames ? await readSubmoduleNames(parent.git) : new Map<string, string>();
  for (const [path, staged] of gitlinks) {
    const prefix = `${parent.prefix}${path}/`;
    const change = changes.find((other) => other.path === path);
    const git = { ...parent.git, cwd: join(parent.git.cwd, path) };
    if (change && change.oldMode !== GITLINK_MODE && !names.has(path)) {
      job.nestedRepositories.push(prefix);
      edits.push(revertOf(change));
    } else if (job.isExcluded(prefix) || job.isExcluded(parent.prefix + path)) {
    } else if (!isPresent(git.cwd)) {
      // A stash passes over submodules.
      if (!skipWorktree.includes(path)) edits.push(removalOf({ path, oid: staged }));
    } else if (!readGitLink(git.cwd)) {
      if (!change) job.refused.push(...listFolder(git.cwd).map((name) => prefix + name));
    } else if (job.withSubmodules) {
      const oid = await snapshotSubmodule(git, prefix, job);
      if (oid && oid !== (change?.oid ?? staged)) edits.push({ path, mode: GITLINK_MODE, oid });
    }
  }
  return edits;
}

/** Returns the commit that has the submodule's files as they are. */
async function snapshotSubmodule(git: Git, prefix: string, job: SnapshotJob): Promise<string | null> {
  const { gitDir, commonDir, head, top } = await discover(git);
  if (!head || top !== git.cwd) return null;
  const watch = watchCheckout({ git, gitDir, prefix }, commonDir, head);
  const { tree, changes } = await snapshotCheckout(watch, job);
  job.submodules.push({ watch, changes });
  if (changes.length === 0) return head;
  const content = { tree, parents: [head], message: 'Uncommitted work of the source checkout\n' };
  const commit = await writeCommit(git, content, { env: job.identity, sign: false });
  job.submoduleBaselines.set(gitDir, commit);
  return commit;
}
