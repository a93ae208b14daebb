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
  const unlessBaselineIsNeeded = async (moved: Moved): Promise<Moved | Obstacle> =>
    (await findBaselineNeed(job, work, { onto, moved, tryOn })) ?? moved;

  const moved = await move(onto, chooseCommitter(job, work));
  if (!('files' in moved)) return unlessBaselineIsNeeded(moved);
  // Commits that the target has as one, as after a squash or an apply, conflict one by one.
  const whole = job.options.squash ? moved : await mergeWork(job, work, onto);
  if ('tree' in whole && whole.tree === onto.tree) return unlessBaselineIsNeeded({ ...onto, commits: [] });
  const files = plainNames(moved.files);
  if (await isConflictWithBaseline(job, work, { onto, tryOn })) return needsBaseline(files);
  const asOne = 'tree' in whole ? ' Only its single commits do, so it fits with --squash.' : '';
  return { reason: 'conflict', files, message: `It conflicts with its target in ${listNames(files)}.${asOne}` };
}

async function rebase(job: LandJob, work: Work, onto: Tip, committer: Committer): Promise<Moved | { files: string[] }> {
  const subject = job.options.message?.trim() ?? work.task ?? work.branch;
  const options = { committer, clean: work.clean, reword: (commit) => reword(commit, subject) } satisfies MoveOptions;
  const earlier = await moveCommits(job.git, work.earlier, onto, { ...options, clean: undefined });
  if ('conflict' in earlier) return { files: earlier.conflict.files };
  const moved = await moveCommits(job.git, work.commits, { commit: earlier.commit, tree: earlier.tree }, options);
  if ('conflict' in moved) return { files: moved.conflict.files };
  return { ...moved, commits: [...earlier.commits, ...moved.commits] };
}

/** The tree of `onto` with all that the branch did. */
async function mergeWork({ git }: LandJob, work: Work, onto: Tip): Promise<{ tree: string } | { files: string[] }> {
  const earlier = await moveCommits(git, work.earlier, onto, { committer: SCRATCH_COMMITTER });
  if ('conflict' in earlier) return { files: earlier.conflict.files };
  if (work.commits.length === 0) return earlier;
  const { clean, tree, conflicts } = await mergeCommits(git, work.commits, earlier.commit, work.clean);
  return clean ? { tree } : { files: conflicts };
}

async function squash(job: LandJob, work: Work, onto: Tip, committer: Committer): Promise<Moved | { files: string[] }> {
  const commits = [...work.earlier, ...work.commits].filter(({ parents }) => parents.length < 2);
  const merged = await mergeWork(job, work, onto);
  if ('files' in merged) return merged;
  const { tree } = merged;
  if (tree === onto.tree) return { ...onto, commits: [] };
  const message = describeSquash(commits, work.task ?? work.branch, job.options.message?.trim());
  const content = { tree, parents: [onto.commit], message, author: commits[0]?.author };
  const commit = await writeCommit(job.git, content, committer);
  return { commit, tree, commits: [commit] };
}

/** A commit that was signed by hand is signed again too, if there is a key to do it with. */
function chooseCommitter({ committer, gitConfig, options }: LandJob, { commits, earlier }: Work): Committer {
  const wasSigned = gitConfig.has('user.signingkey') && [...earlier, ...commits].some(({ isSigned }) => isSigned);
  return { ...committer, sign: !options.dryRun && (committer.sign || wasSigned) };
}
