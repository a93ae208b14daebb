import {
  type Committer,
  changedPaths,
  GITLINK_MODE,
  type Git,
  type IndexEdit,
  setEntries,
  stagePaths,
  unstagePaths,
  updateRefs,
  writeCommit,
  writeTree,
} from '@coppice/git';
import type { Checkout } from './private-index.ts';
import { type ScanJob, scanCheckout } from './scan.ts';

export interface CaptureJob extends ScanJob {
  /** For the commits that take what is uncommitted in submodules. */
  committer: (submodule: Git) => Promise<Committer>;
  message: string;
  /** Gives those commits a ref: the rescue of a submodule's repository takes what its refs reach. */
  pin: boolean;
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
  const { git, status, submodules } = await scanCheckout(checkout, job);
  await unstagePaths(git, status.deleted);
  const refused = await stagePaths(git, [...status.modified, ...status.untracked]);
  job.leftOut.push(...refused.map((path) => checkout.prefix + path));
  const gitlinks: IndexEdit[] = [];
  for (const submodule of submodules) {
    const oid = await commitSubmodule(submodule, job);
    if (oid && oid !== submodule.staged) gitlinks.push({ path: submodule.path, mode: GITLINK_MODE, oid });
  }
  await setEntries(git, gitlinks);
  const dirty = changedPaths(status).length + gitlinks.length > 0;
  const tree = dirty || !status.head ? await writeTree(git) : `${status.head}^{tree}`;
  return { head: status.head, tree, indexFile: git.indexFile, dirty };
}

/** Returns the commit that has the submodule's files as they are. */
async function commitSubmodule(submodule: Checkout, job: CaptureJob): Promise<string | null> {
  const { git } = submodule;
  const { head, tree, dirty } = await captureCheckout(submodule, job);
  if (!dirty) return head;
  const commit = await writeCommit(
    git,
    { tree, parents: head ? [head] : [], message: job.message },
    await job.committer(git),
  );
  if (job.pin) await updateRefs(git, [{ ref: 'refs/coppice/captured', to: commit }], 'capture');
  return commit;
}
