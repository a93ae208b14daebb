import { CoppiceError, listNames, printable, shellWord, withTemporaryFolder } from '@coppice/core';
import { diffTrees, findOperation, readReflog, retryBriefly, SCRATCH_COMMITTER } from '@coppice/git';
import { describeHolder, readLease } from '@coppice/lease';
import { type BranchWork, type Found, gitIn, leaseSlot, type Present } from '@coppice/store';
import { collectPrivateGit } from '../private-git/collect.ts';
import { cleanTree } from '../sidecars/clean-tree.ts';
import { readMonitor } from '../tree/monitor.ts';
import { findObstacle } from '../tree/obstacles.ts';
import { commitCapture, readWorktree } from '../tree/read-worktree.ts';
import { readHistory } from './run-history.ts';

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
    await collectPrivateGit({ clone, record });
    // Asked before and after, since a live run may begin or end a rebase during the capture.
    const earlier = await findOperation(git, gitDir);
    // Only a reading that is merely shown may miss what the monitor misses.
    const monitor = options.ifStopped === 'warn' ? readMonitor(gitDir) : undefined;
    const capture = await retryBriefly(() => readWorktree({ git, gitDir, record, scratch, monitor }, COMMIT));
    const { conflicts, unfinished, filterFailures } = capture;
    const stop = findObstacle({ conflicts, unfinished, operation: earlier ?? (await findOperation(git, gitDir)) });
    const notReady = stop && notReadyToApply(branch, path, stop);
    if (notReady && options.ifStopped === 'refuse') throw notReady;
    if (notReady) warnings.push(`${notReady.message} This may show conflict markers, and lack some of the work.`);
    if (filterFailures.length > 0) warnings.push('A clean filter failed, so some files are taken unfiltered.');
    const head = capture.head ?? record.initialCommit;
    const reflog = await readReflog(git, 'HEAD');
    const run = { clone, record, branch, warnings };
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
