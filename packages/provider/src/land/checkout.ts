// How a checkout that is on the target follows it. Its files and its index are each merged, so that the user's
// unstaged edits stay unstaged and their staged ones staged.
import { join } from 'node:path';
import { listNames, printable, randomId, realPath, shellWord } from '@coppice/core';
import {
  copyIndex,
  diffTrees,
  editTree,
  findCheckouts,
  findOperation,
  type Git,
  listFiles,
  mergeTrees,
  plainNames,
  readGitLink,
  readIndexEntries,
  readTree,
  SCRATCH_COMMITTER,
  setEntries,
  skipPaths,
  type TreeChange,
  writeCommit,
  writeTree,
} from '@coppice/git';
import { describeHolder, readLease } from '@coppice/lease';
import { gitIn, leaseSlot } from '@coppice/store';
import { type ApplyJob, type ApplyPlan, planApply } from '../apply/plan.ts';
import { WorkingFiles } from '../apply/working-files.ts';
import type { Mover, Obstacle } from './job.ts';

export interface Checkout {
  top: string;
  gitDir: string;
  git: Git;
}

export type CheckoutJob = ApplyJob & Checkout;
type Range = { from: string; to: string };

export interface CheckoutPlan {
  files: ApplyPlan;
  /** Git with a copy of the index, and what is to change in that. */
  index: Git & { indexFile: string };
  staged: TreeChange[];
}

/** Undefined if no checkout is on the branch. */
export async function findCheckout({ clone, source }: Mover, branch: string): Promise<Checkout | Obstacle | undefined> {
  const [path, ...others] = new Set(await findCheckouts(clone.git, clone.commonDir, branch));
  if (path === undefined) return undefined;
  const name = printable(branch);
  if (others.length > 0)
    return checkoutBusy(
      `${name} is checked out in both ${listNames([path, ...others])}.`,
      'Switch all but one to another branch.',
    );
  // Git names the git directory of a main checkout that keeps it elsewhere, as a submodule does.
  const top =
    realPath(path) === clone.commonDir && source.top && readGitLink(source.top) === clone.commonDir
      ? source.top
      : realPath(path);
  const gitDir = readGitLink(top);
  if (!gitDir) {
    const wayOut = 'Bring it back, or forget it with `git worktree prune`.';
    return checkoutBusy(`${name} is checked out in ${printable(top)}, which cannot be found.`, wayOut);
  }
  // A run may land on its own branch, but no one else changes its files under it.
  const lease = top === source.top ? undefined : readLease(leaseSlot(clone, branch));
  if (lease?.liveness === 'live') {
    const message = `Its target, ${name}, is held by ${describeHolder(lease.holder)}.`;
    return { reason: 'held', message, hint: 'Let that run end, or choose another target with --onto.' };
  }
  const git = gitIn(clone, top);
  const operation = await findOperation(git, gitDir);
  if (!operation) return { top, gitDir, git };
  const end = operation === 'bisect' ? 'bisect reset' : `${operation} --abort`;
  const wayOut = `Finish it, or give it up with \`git -C ${printable(shellWord(top))} ${end}\`.`;
  return checkoutBusy(`\`git ${operation}\` is under way on ${name} in ${printable(top)}.`, wayOut);
}

/** Writes objects and scratch files, and nothing else. `files` is how the files change, if not as the commits do. */
export async function planCheckout(
  job: CheckoutJob,
  range: Range,
  files: Range = range,
): Promise<CheckoutPlan | Obstacle> {
  const index = { ...job.git, indexFile: join(job.scratch, `index-${randomId()}`) };
  if (!copyIndex(join(job.gitDir, 'index'), index.indexFile)) await readTree(index, range.from);
  const [plan, staged] = await Promise.all([planFiles(job, files), planIndex(index, range)]);
  if (!staged) {
    return checkoutBusy(
      `${printable(job.top)} has conflicts that are not settled.`,
      'Settle them; `git status` lists them.',
    );
  }
  const paths = [...new Set([...plan.refusals.map(({ path }) => path), ...staged.conflicts])];
  if (paths.length === 0) return { files: plan, index, staged: staged.changes };
  const message = `It conflicts with what is uncommitted in ${printable(job.top)}: ${listNames(paths)}.`;
  return { reason: 'checkout-conflict', files: paths, message };
}

/** What a sparse checkout leaves out changes in the index alone. */
export async function planFiles(job: CheckoutJob, { from, to }: Range): Promise<ApplyPlan> {
  const plan = await planApply(job, from, to);
  const absent = new Set(plan.refusals.flatMap(({ path, why }) => (why === 'sparse' ? path : [])));
  const writes = plan.writes.filter(({ path }) => !absent.has(path));
  return { ...plan, writes, refusals: plan.refusals.filter(({ why }) => why !== 'sparse') };
}

/** After a kill, a renamed file may be deleted and not yet written. A merge would take that for a conflict. */
export async function withoutDeleted({ git, top, scratch }: CheckoutJob, { from, to }: Range): Promise<Range> {
  const files = new WorkingFiles(top);
  const done = (await diffTrees(git, from, to)).filter(
    ({ status, path }) => status === 'deleted' && !files.hasFile(path),
  );
  if (done.length === 0) return { from, to };
  const content = { tree: await editTree(git, from, done, scratch), parents: [], message: 'base' };
  return { from: await writeCommit(git, content, SCRATCH_COMMITTER), to };
}

/** Changes the copy of the index. Setting an entry clears its flags, so skip-worktree is put back. */
export async function prepareIndex({ index, staged }: CheckoutPlan): Promise<void> {
  const skipped = new Set((await listFiles(index, { untracked: false })).skipWorktree);
  await setEntries(
    index,
    staged.toSorted((one, other) => Number(other.status === 'deleted') - Number(one.status === 'deleted')),
  );
  await skipPaths(
    index,
    staged.flatMap(({ path, status }) => (status !== 'deleted' && skipped.has(path) ? path : [])),
  );
}

export function checkoutBusy(message: string, hint: string): Obstacle {
  return { reason: 'checkout-busy', message, hint };
}

export function lockedBy(lock: string): Obstacle {
  return checkoutBusy(
    `Another git holds ${printable(lock)}.`,
    'Let it end. If no git is running there, delete that file.',
  );
}

/** Undefined if the index has conflicts already, and so makes no tree. */
async function planIndex(
  index: Git,
  { from, to }: Range,
): Promise<{ changes: TreeChange[]; conflicts: string[] } | undefined> {
  const tree = await writeTree(index).catch(async (error: unknown) => {
    if (await hasConflicts(index)) return undefined;
    throw error;
  });
  if (!tree) return undefined;
  const merged = await mergeTrees(index, { base: from, ours: tree, theirs: to });
  const conflicts = plainNames(merged.conflicts);
  return { changes: await diffTrees(index, tree, merged.tree), conflicts };
}

async function hasConflicts(index: Git): Promise<boolean> {
  return [...(await readIndexEntries(index)).values()].some(({ content }) => !content.endsWith(' 0'));
}
