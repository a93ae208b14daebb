import { join } from 'node:path';
import { allOf, CoppiceError, isInside, isPresent, listFolder, listNames } from '@coppice/core';
import {
  type Committer,
  changedPaths,
  findOperation,
  GITLINK_MODE,
  type IndexEdit,
  listFiles,
  readGitLink,
  readStatus,
  type Status,
  setEntries,
  stagePaths,
  unstagePaths,
  updateRefs,
  writeCommit,
  writeTree,
} from '@coppice/git';
import type { Matcher } from '../patterns.ts';
import {
  type Checkout,
  findUnreadableFolders,
  type PrivateGit,
  revealHiddenEdits,
  withPrivateIndex,
} from '../snapshot/private-index.ts';

/** One capture of a worktree and its submodules. Paths are relative to the top of the worktree. */
export interface CaptureJob {
  scratch: string;
  isSidecar: Matcher;
  isCache: Matcher;
  /** For the commits that take what is uncommitted in submodules. */
  committer: () => Promise<Committer>;
  message: string;
  /** What no tree will hold: ignored files, untracked sidecars, and whatever else git does not show. */
  leftOut: string[];
  /** Repositories that the run made inside the worktree. A commit would hold only a pointer to each. */
  nestedRepositories: string[];
  conflicts: string[];
  /** Submodules in which a git command stopped halfway. */
  unfinished: string[];
  /** How many files and folders were seen. */
  size: number;
}

export interface Capture {
  /** Null on a branch that has no commit. */
  head: string | null;
  /** A tree-ish of the files as they are, without untracked sidecars. */
  tree: string;
  /** An index that matches `tree`. */
  indexFile: string;
  /** False means that `tree` is HEAD's. */
  dirty: boolean;
}

/** Writes objects, and leaves the files, the index and HEAD as they are. */
export async function captureCheckout(checkout: Checkout, job: CaptureJob): Promise<Capture> {
  const { prefix } = checkout;
  const git = await withPrivateIndex(checkout, job.scratch);
  const [listing, firstStatus] = await allOf([
    listFiles(git, { untracked: false }),
    readStatus(git, { ignored: true }),
  ]);
  const status = (await revealHiddenEdits(git, listing)) ? await readStatus(git, { ignored: true }) : firstStatus;
  refuseUnreadable(checkout, status, job);
  job.size += listing.size + status.untracked.length + status.ignored.length;
  job.conflicts.push(...listing.unmerged.map((path) => prefix + path));
  // Git says nothing of a repository that was started in a folder with tracked files.
  const hidden = [...listing.folders]
    .map((folder) => `${folder}/.git`)
    .filter((path) => isPresent(`${git.cwd}/${path}`));
  job.leftOut.push(...[...status.ignored, ...hidden].map((path) => prefix + path));

  const untracked = chooseUntracked(checkout, status, job);
  await unstagePaths(git, status.deleted);
  await stagePaths(git, [...status.modified, ...untracked]);
  const gitlinks = await captureSubmodules(checkout, git, listing.gitlinks, job);
  await setEntries(git, gitlinks);
  const dirty = changedPaths({ ...status, untracked }).length + gitlinks.length > 0;
  const tree = dirty || !status.head ? await writeTree(git) : `${status.head}^{tree}`;
  return { head: status.head, tree, indexFile: git.indexFile, dirty };
}

function refuseUnreadable({ git, prefix }: Checkout, { complained, ignored }: Status, job: CaptureJob): void {
  const skip: Matcher = (path) => ignored.includes(path) || job.isCache(prefix + path);
  const files = complained ? findUnreadableFolders(git.cwd, skip).map((path) => prefix + path) : [];
  if (files.length === 0) return;
  throw new CoppiceError('NOT_WRITABLE', `These folders cannot be read: ${listNames(files)}.`, {
    hint: 'Make them readable with chmod.',
    files,
  });
}

function chooseUntracked({ prefix }: Checkout, { untracked }: Status, job: CaptureJob): string[] {
  return untracked.filter((path) => {
    const aside = job.isSidecar(prefix + path) ? job.leftOut : path.endsWith('/') ? job.nestedRepositories : undefined;
    aside?.push(prefix + path);
    return !aside;
  });
}

async function captureSubmodules(
  parent: Checkout,
  own: PrivateGit,
  gitlinks: Map<string, string>,
  job: CaptureJob,
): Promise<IndexEdit[]> {
  const edits: IndexEdit[] = [];
  for (const [path, staged] of gitlinks) {
    const git = { ...parent.git, cwd: join(own.cwd, path) };
    const prefix = `${parent.prefix}${path}/`;
    const gitDir = readGitLink(git.cwd);
    if (!gitDir) {
      // Git does not look into the folder of a submodule that was never initialized.
      if (listFolder(git.cwd).length > 0) job.leftOut.push(prefix);
    } else if (!isInside(parent.gitDir, gitDir)) {
      (job.isSidecar(prefix) ? job.leftOut : job.nestedRepositories).push(prefix);
    } else {
      const oid = await commitSubmodule({ git, gitDir, prefix }, job);
      if (oid && oid !== staged) edits.push({ path, mode: GITLINK_MODE, oid });
    }
  }
  return edits;
}

/** Returns the commit that has the submodule's files as they are. */
async function commitSubmodule(submodule: Checkout, job: CaptureJob): Promise<string | null> {
  const { git, gitDir, prefix } = submodule;
  if (await findOperation(git, gitDir)) job.unfinished.push(prefix);
  const { head, tree, dirty } = await captureCheckout(submodule, job);
  if (!dirty) return head;
  const commit = await writeCommit(
    git,
    { tree, parents: head ? [head] : [], message: job.message },
    await job.committer(),
  );
  // The rescue of the submodule's repository takes what its refs reach.
  await updateRefs(git, [{ ref: 'refs/coppice/captured', to: commit }], 'capture');
  return commit;
}
