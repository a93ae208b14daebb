import { changedPaths, type Git, readHeadLog, stagePaths, unstagePaths, writeTree } from '@coppice/git';
import { type Found, gitIn, type Present } from '@coppice/store';
import { cleanTree } from '../sidecars/clean-tree.ts';
import { withFifoGuard } from '../tree/fifos.ts';
import { obstacle } from '../tree/obstacles.ts';
import { newScanJob, scanCheckout } from '../tree/scan.ts';
import { type History, readHistory } from './run-history.ts';

export interface PeekedWork {
  baseCommit: string;
  head: string;
  /** A tree-ish of the files, without sidecars. */
  files: string;
}

/**
 * A run's work for trial merges. Unlike `readWorkSoFar` it writes only through the clone's git, whose objects may go to a scratch
 * folder, so a submodule counts as the commit that it is at.
 */
export async function peekAtWork(found: Found, { path, gitDir }: Present, scratch: string): Promise<PeekedWork> {
  const { clone, record } = found;
  const git = gitIn(clone, path);
  const job = newScanJob(record, scratch);
  const blocked = (files: string[]): Error => obstacle('A FIFO keeps git from reading it.', 'Remove it.', files);
  const { status, files } = await withFifoGuard(git.cwd, blocked, async () => {
    const { git: own, status } = await scanCheckout({ git, gitDir, prefix: '' }, job);
    if (status.head && changedPaths(status).length === 0) return { status, files: status.head };
    await unstagePaths(own, status.deleted);
    await stagePaths(own, [...status.modified, ...status.untracked]);
    return { status, files: await writeTree(own) };
  });
  const head = status.head ?? record.initialCommit;
  const { baseCommit, upstream } = await findStart(git, gitDir, found, { head, files });
  const mayHaveSidecars =
    head !== record.initialCommit || record.blocks.length > 0 || status.staged.some(job.isSidecar);
  if (!mayHaveSidecars) return { baseCommit, head, files };
  return { baseCommit, head, files: (await cleanTree({ git, record, scratch, upstream }, files)).tree };
}

/** Starts no git for a run that has only added commits of its own. */
async function findStart(
  git: Git,
  gitDir: string,
  { clone, record }: Found,
  { head, files }: Omit<PeekedWork, 'baseCommit'>,
): Promise<Pick<History, 'baseCommit' | 'upstream'>> {
  const recorded = { baseCommit: record.baseCommit, upstream: [] };
  // A branch that was continued may have taken in other commits before.
  const isPlain = record.initialCommit === record.baseCommit;
  if (isPlain && head === record.initialCommit) return recorded;
  const reflog = await readHeadLog(git, gitDir);
  const before = reflog.find(({ subject }) => !subject.startsWith('commit: '));
  if (isPlain && reflog[0]?.commit === head && before?.commit === record.initialCommit) return recorded;
  const run = { clone, record, branch: record.branch, warnings: [] };
  return readHistory(run, { git, reflog }, head, files);
}
