// Puts one branch's work on a commit. Only writes objects.
import { listNames } from '@coppice/core';
import { type Committer, plainNames, SCRATCH_COMMITTER, writeCommit } from '@coppice/git';
import { type Moved, type MoveOptions, mergeCommits, moveCommits, type Tip } from '../branches/move-commits.ts';
import { findBaselineNeed, isConflictWithBaseline, needsBaseline } from './baseline.ts';
import type { LandJob, Obstacle } from './job.ts';
import { describeSquash, reword } from './messages.ts';
import type { Work } from './work.ts';

export async function stackWork(job: LandJob, work: Work, onto: Tip): Promise<Moved | Obstacle> {
  const move = (tip: Tip, committer: Committer): Promise<Moved | { files: string[] }> =>
    (job.options.squash ? squash : rebase)(job, work, tip, committer);
  const tryOn = (tip: Tip): Promise<Moved | { files: string[] }> => move(tip, SCRATCH_COMMITTER);

  const moved = await move(onto, chooseCommitter(job, work));
  if (!('files' in moved)) return (await findBaselineNeed(job, work, { onto, moved, tryOn })) ?? moved;
  const files = plainNames(moved.files);
  if (await isConflictWithBaseline(job, work, { onto, tryOn })) return needsBaseline(files);
  return { reason: 'conflict', files, message: `It conflicts with its target in ${listNames(files)}.` };
}

async function rebase(job: LandJob, work: Work, onto: Tip, committer: Committer): Promise<Moved | { files: string[] }> {
  const subject = job.options.message?.trim() ?? work.task ?? work.branch;
  const options = { committer, clean: work.clean, reword: (commit) => reword(commit, subject) } satisfies MoveOptions;
  const moved = await moveCommits(job.git, work.commits, onto, options);
  return 'conflict' in moved ? { files: moved.conflict.files } : moved;
}

async function squash(job: LandJob, work: Work, onto: Tip, committer: Committer): Promise<Moved | { files: string[] }> {
  const commits = work.commits.filter(({ parents }) => parents.length < 2);
  if (work.commits.length === 0) return { ...onto, commits: [] };
  const { clean, tree, conflicts } = await mergeCommits(job.git, work.commits, onto.commit, work.clean);
  if (!clean) return { files: conflicts };
  if (tree === onto.tree) return { ...onto, commits: [] };
  const message = describeSquash(commits, work.task ?? work.branch, job.options.message?.trim());
  const content = { tree, parents: [onto.commit], message, author: commits[0]?.author };
  const commit = await writeCommit(job.git, content, committer);
  return { commit, tree, commits: [commit] };
}

/** A commit that was signed by hand is signed again too, if there is a key to do it with. */
function chooseCommitter({ committer, gitConfig, options }: LandJob, { commits }: Work): Committer {
  const wasSigned = gitConfig.has('user.signingkey') && commits.some(({ isSigned }) => isSigned);
  return { ...committer, sign: !options.dryRun && (committer.sign || wasSigned) };
}
