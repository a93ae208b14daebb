import { CoppiceError, listNames, printable, shellWord, withTemporaryFolder } from '@coppice/core';
import {
  branchRef,
  diffTrees,
  findBranchNameFault,
  findOperation,
  listRefs,
  readReflog,
  retryBriefly,
  SCRATCH_COMMITTER,
} from '@coppice/git';
import { describeHolder, readLease } from '@coppice/lease';
import {
  type BranchWork,
  type DiffOptions,
  deliveryRecords,
  type Found,
  findWorktree,
  gitIn,
  leaseSlot,
  locateWorktree,
  type Present,
  type Source,
  suggestBranch,
} from '@coppice/store';
import { cleanTree } from '../sidecars/clean-tree.ts';
import { findObstacle } from '../tree/obstacles.ts';
import { commitCapture, readWorktree } from '../tree/read-worktree.ts';
import { findRunBase } from './base.ts';
import { readHistory } from './run-history.ts';

const MERGED_IN = 'Its target was merged into this branch, so this includes commits from there.';
const MIXED_IN = 'A run rewrote the history of this branch, so this may include uncommitted work of your own.';

/** Finds the work on a branch, with or without a worktree or a record. Takes no lease and moves no branch. */
export async function findWork(
  source: Source,
  branchOrPath: string,
  options: DiffOptions,
  ifStopped: IfStopped,
): Promise<BranchWork> {
  const { clone } = source;
  const git = { ...clone.git, signal: options.signal };
  const found = await findWorktree(clone.context, branchOrPath, options.repo);
  const record = found?.clone.commonDir === clone.commonDir ? found.record : undefined;
  const place = record?.phase === 'ready' ? locateWorktree(clone, record) : undefined;
  if (record && place?.kind === 'present') return readWorkSoFar({ clone, record }, place, { ...options, ifStopped });

  const branch = record?.branch ?? branchOrPath;
  const names = [branchRef(branch), `refs/remotes/${branch}`];
  const refs = findBranchNameFault(branch) ? undefined : await listRefs(git, names);
  const commit = names.map((name) => refs?.get(name)).find(Boolean);
  if (!commit) {
    const suggestion = await suggestBranch(clone, branch, ['worktree', 'delivered', 'local', 'remote']);
    throw new CoppiceError('INVALID_REF', `This clone has no branch "${printable(branch)}".${suggestion}`, {
      hint: '`coppice list --delivered` shows finished runs, and `coppice list` the others.',
      branch,
    });
  }
  const delivered = deliveryRecords.read(clone, branch);
  const known = record ? { ...record, commit: record.initialCommit } : delivered;
  const base = await findRunBase(git, commit, { delivered: known, head: source.head });
  const warnings = [...(delivered?.baselineMixedIn ? [MIXED_IN] : []), ...(base?.isMixed ? [MERGED_IN] : [])];
  if (base) return { branch, baseCommit: base.baseCommit, commit, warnings };
  throw new CoppiceError('INVALID_REF', `${printable(branch)} shares no history with your HEAD.`, {
    hint: 'Switch to the branch that its run started from, then try again.',
    branch,
  });
}

/** What to do about a worktree in which git stopped halfway. */
export type IfStopped = 'warn' | 'refuse';
type Reading = { signal?: AbortSignal | undefined; ifStopped?: IfStopped };

const COMMIT = { message: 'Work so far\n', committer: () => SCRATCH_COMMITTER };

/** What a finalize would deliver now. A run may be working there, so its files, index and branch stay untouched. */
export function readWorkSoFar({ clone, record }: Found, place: Present, options: Reading = {}): Promise<BranchWork> {
  const { path, gitDir } = place;
  const { branch } = record;
  const git = { ...gitIn(clone, path), signal: options.signal };
  const warnings: string[] = [];
  const lease = readLease(leaseSlot(clone, branch));
  if (lease?.liveness === 'live')
    warnings.push(`This is the work so far: ${printable(branch)} is still held by ${describeHolder(lease.holder)}.`);
  return withTemporaryFolder(async (scratch) => {
    // Asked before and after, since a live run may begin or end a rebase during the capture.
    const earlier = await findOperation(git, gitDir);
    const capture = await retryBriefly(() => readWorktree({ git, gitDir, record, scratch }, COMMIT));
    const { conflicts, unfinished, filterFailures } = capture;
    const stop = findObstacle({ conflicts, unfinished, operation: earlier ?? (await findOperation(git, gitDir)) });
    const notReady = stop && notReadyToApply(branch, path, stop);
    if (notReady && options.ifStopped === 'refuse') throw notReady;
    if (notReady) warnings.push(`${notReady.message} This may show conflict markers, and lack some of the work.`);
    if (filterFailures.length > 0) warnings.push('A clean filter failed, so some files are taken unfiltered.');
    const head = capture.head ?? record.initialCommit;
    const reflog = await readReflog(git, 'HEAD');
    const run = { record, branch, warnings };
    const { baseCommit, upstream } = await readHistory(run, { git, reflog }, head, capture.tree);
    const { tree } = await cleanTree({ git, record, scratch, upstream }, capture.tree);
    const nested = [...new Set(capture.nestedRepositories)];
    if (nested.length > 0) warnings.push(`Left out, because each is a repository of its own: ${listNames(nested)}.`);
    const dirty = (await diffTrees(git, head, tree)).length > 0;
    const commit = (await commitCapture(git, { head, tree, dirty }, COMMIT)) ?? head;
    return { branch, baseCommit, commit, warnings };
  });
}

function notReadyToApply(branch: string, path: string, { message, hint, files }: CoppiceError): CoppiceError {
  return new CoppiceError('APPLY_FAILED', `The worktree for ${printable(branch)} is not ready to apply. ${message}`, {
    hint: `It is at ${printable(path)}. ${hint} Then \`coppice apply ${printable(shellWord(branch))}\` takes the work.`,
    branch,
    path,
    ...(files && { files }),
  });
}
