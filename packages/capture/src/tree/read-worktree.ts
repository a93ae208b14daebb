// The one reader of a run's worktree. Every ending, diff, apply, teardown and prune sees its files through this.
//   1. Scan the checkout on a private index, and sort out what a commit can hold (scan.ts).
//   2. Stage that in the private index.
//   3. Do the same in each submodule, and commit there, since the parent's tree can only name a commit.
//   4. Write the tree, and see that Git LFS has the content which it points at.
// The files, the real index and HEAD stay as they are, so a run may still be working there.
import { allOf, CoppiceError, listNames } from '@coppice/core';
import {
  type Committer,
  changedPaths,
  GITLINK_MODE,
  type Git,
  type GitConfig,
  type IndexEdit,
  readConfig,
  setEntries,
  unstagePaths,
  updateRefs,
  writeCommit,
  writeTree,
} from '@coppice/git';
import { CAPTURED_REF, START_REF, type WorktreeRecord } from '@coppice/store';
import { withFifoGuard } from './fifos.ts';
import { stageFiltered } from './filters.ts';
import { findLfsStore, restoreLfs } from './large-files.ts';
import type { Checkout } from './private-index.ts';
import { type Findings, newScanJob, type ScanJob, scanCheckout } from './scan.ts';

/** A run's worktree, or one that the run made for itself. */
export interface WorktreeToRead {
  git: Git;
  gitDir: string;
  record: WorktreeRecord;
  /** A folder for private indexes. */
  scratch: string;
  /** Its git config, if the caller is reading that anyway. */
  config?: Promise<GitConfig>;
  /** Lets the file monitor stand in for a look at each file. What it misses is lost unless the caller looks again. */
  monitor?: string | undefined;
}

/** How to commit what is uncommitted. */
export interface CommitOptions {
  message: string;
  committer: (checkout: Git) => Committer | Promise<Committer>;
  /** Gives the commits in submodules a ref, so that they are rescued with the submodule's other work. */
  pin?: boolean;
}

export interface Capture {
  /** Null on a branch that has no commit. */
  head: string | null;
  /** A tree-ish of the files as they are, without untracked sidecars. */
  tree: string;
  /** False means that `tree` is HEAD's. */
  dirty: boolean;
}

export async function readWorktree(worktree: WorktreeToRead, options: CommitOptions): Promise<Capture & Findings> {
  const { git, gitDir, record, scratch, config, monitor } = worktree;
  const job = { ...newScanJob(record, scratch), ...options, monitor };
  const read = (): Promise<Capture> => captureCheckout({ git, gitDir, prefix: '' }, job, config);
  const capture = await withFifoGuard(git.cwd, fifosInTheWay, read);
  return { ...job, ...capture };
}

/** The commit that has the captured files: HEAD, or a new one on top of it that no ref reaches. */
export async function commitCapture(
  git: Git,
  { head, tree, dirty }: Pick<Capture, 'head' | 'tree' | 'dirty'>,
  { message, committer }: CommitOptions,
): Promise<string | null> {
  return dirty ? writeCommit(git, { tree, parents: head ? [head] : [], message }, await committer(git)) : head;
}

/** `changed` includes the paths in submodules. */
type Inspection = Findings & { head: string | null; changed: string[] };

/** Step 1 alone, for a caller that must write no object. */
export async function inspectWorktree({ git, gitDir, record, scratch }: WorktreeToRead): Promise<Inspection> {
  const job = newScanJob(record, scratch);
  const changed: string[] = [];
  const inspect = async (checkout: Checkout): Promise<string | null> => {
    const { status, submodules } = await scanCheckout(checkout, job);
    for (const path of changedPaths(status)) changed.push(checkout.prefix + path);
    for (const submodule of submodules) await inspect(submodule);
    return status.head;
  };
  const head = await withFifoGuard(git.cwd, fifosInTheWay, () => inspect({ git, gitDir, prefix: '' }));
  return { ...job, head, changed };
}

async function captureCheckout(
  checkout: Checkout,
  job: ScanJob & CommitOptions,
  reading = readConfig(checkout.git),
): Promise<Capture> {
  const [{ git, status, submodules, folders }, config] = await allOf([scanCheckout(checkout, job), reading]);
  await unstagePaths(git, status.deleted);
  const refused = await stageFiltered(git, config, [...status.modified, ...status.untracked], job);
  job.leftOut.push(...refused.map((path) => checkout.prefix + path));
  const gitlinks: IndexEdit[] = [];
  for (const submodule of submodules) {
    const capture = await captureCheckout(submodule, job);
    const oid = await commitCapture(submodule.git, capture, job);
    if (capture.dirty && job.pin) await updateRefs(submodule.git, [{ ref: CAPTURED_REF, to: oid }], 'capture');
    if (oid && oid !== submodule.staged) gitlinks.push({ path: submodule.path, mode: GITLINK_MODE, oid });
  }
  await setEntries(git, gitlinks);
  const dirty = changedPaths(status).length + gitlinks.length > 0;
  const tree = dirty || !status.head ? await writeTree(git) : `${status.head}^{tree}`;
  const start = checkout.prefix === '' ? job.record.startCommit : START_REF;
  const store = findLfsStore(checkout, config, folders);
  if (store) job.largeFiles = job.largeFiles.concat(await restoreLfs(checkout, store, start, tree));
  return { head: status.head, tree, dirty };
}

function fifosInTheWay(files: string[]): CoppiceError {
  const message = `Git cannot read the worktree while a FIFO stands at ${listNames(files)}.`;
  return new CoppiceError('WORKTREE_DIRTY', message, { hint: 'Remove it.', files });
}
