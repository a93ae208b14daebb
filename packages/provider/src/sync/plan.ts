// Builds the branch anew, from the bottom up. It writes only objects.
//   1. On a branch of the user's, the commits that it had before the run.
//   2. Today's baseline.
//   3. The run's own commits.
//   4. What is uncommitted in its worktree, as one commit that stays off the branch.
import { CoppiceError, count, printable, shellWord } from '@coppice/core';
import {
  type Committer,
  countCommits,
  listRefs,
  mergeTrees,
  readCommits,
  SCRATCH_COMMITTER,
  type StoredCommit,
} from '@coppice/git';
import { type CreateRequest, type Hold, reportStep, withSyncedWrites } from '@coppice/store';
import { listOwnCommits, type MoveConflict, moveCommits } from '../branches/move-commits.ts';
import { commitFiles } from '../recovery/settle-sync.ts';
import { makeNewBaseline, type NewBaseline } from './baseline.ts';
import type { Destination } from './destination.ts';
import type { Subject } from './subject.ts';

export interface SyncJob {
  request: CreateRequest;
  hold: Hold;
  subject: Subject;
  destination: Destination;
  replay: boolean;
}

/** A conflict, with what it takes to explain it. */
export interface Stop extends MoveConflict {
  baseline: NewBaseline | undefined;
  /** What lies below that baseline. */
  start: string;
  isUncommitted: boolean;
}

export interface SyncPlan {
  start: string;
  baseline: NewBaseline | undefined;
  commit: string;
  /** The trees of a worktree's files and index. */
  files: string;
  index: string;
}

/** `resolve` returns the tree that settles a conflict, or undefined to stop at it. */
export async function planSync(
  job: SyncJob,
  resolve: (stop: Stop) => Promise<string | undefined>,
): Promise<SyncPlan | { stop: Stop }> {
  const { request, hold, subject, destination } = job;
  const { tip, baseCommit, checkout } = subject;
  const git = withSyncedWrites({ ...request.source.git, signal: request.options.signal });
  const below: Pick<Stop, 'start' | 'baseline'> = { start: destination.commit, baseline: undefined };
  const move = async (
    commits: readonly StoredCommit[],
    onto: string,
    committer: Committer,
    clean = checkout?.clean,
  ) => {
    const toStop = (conflict: MoveConflict): Stop => ({
      ...conflict,
      ...below,
      isUncommitted: committer === SCRATCH_COMMITTER,
    });
    const moved = await moveCommits(git, commits, onto, {
      committer,
      clean,
      resolve: (conflict) => resolve(toStop(conflict)),
    });
    return 'conflict' in moved ? { stop: toStop(moved.conflict) } : moved;
  };

  const earlier = await listOwnCommits(git, subject.madeBranch ? destination.commit : baseCommit, [destination.commit]);
  const started = await move(earlier.commits, destination.commit, subject.committer, async (tree) => tree);
  if ('stop' in started) return started;
  const start = started.commit;
  const baseline = job.replay
    ? await makeNewBaseline(request, hold, subject, { start, onto: destination.name })
    : undefined;
  Object.assign(below, { start, baseline });

  reportStep(request.options, 'sync', "Moving the run's commits");
  const own = await listOwnCommits(git, tip, [baseCommit, destination.commit]);
  if (subject.baseline && own.baselines.includes(subject.baseline)) throw amendedBaseline(hold.branch);
  const moved = await move(own.commits, baseline?.commit ?? start, subject.committer);
  if ('stop' in moved) return moved;
  const plan = { start, baseline, commit: moved.commit, files: moved.tree, index: moved.tree };
  if (!checkout?.isDirty) return plan;

  const uncommitted = await readCommits(git, [await commitFiles(git, hold.branch, checkout.state.files, [tip])]);
  const withFiles = await move(uncommitted, moved.commit, SCRATCH_COMMITTER);
  if ('stop' in withFiles) return withFiles;
  // What was staged stays staged, unless that version conflicts. Then it is only in the files.
  const base = await commitFiles(git, hold.branch, await checkout.clean(tip), []);
  const staged = await mergeTrees(git, {
    base,
    ours: moved.commit,
    theirs: await checkout.clean(checkout.state.index),
  });
  return { ...plan, files: withFiles.tree, index: staged.clean ? staged.tree : moved.tree };
}

function amendedBaseline(branch: string): CoppiceError {
  const name = printable(shellWord(branch));
  const message = `The run on ${name} amended its baseline, so its work cannot be told from yours. Nothing was changed.`;
  const hint = `\`coppice diff ${name}\` shows both, and \`coppice apply ${name}\` brings what you lack into your files.`;
  return new CoppiceError('SYNC_FAILED', message, { hint, branch });
}

/** Warns of what the user may not expect from a plan that has been carried out. */
export async function warnOfPlan(
  { hold, subject, destination }: SyncJob,
  plan: SyncPlan,
  savedRef: string,
): Promise<void> {
  const { clone, branch, warnings } = hold;
  const [name, onto] = [printable(branch), printable(destination.name)];
  const lost = subject.madeBranch
    ? (await listOwnCommits(clone.git, subject.baseCommit, [destination.commit])).commits
    : [];
  const dropped = lost.filter(({ parents }) => parents.length < 2).length;
  if (dropped > 0 && destination.newTarget === undefined)
    warnings.push(
      `${name} no longer has ${count(dropped, 'commit')} that its run started from and ${onto} lacks. See ${savedRef}.`,
    );
  const hadWork = subject.tip !== subject.baseCommit;
  if (hadWork && plan.commit === (plan.baseline?.commit ?? plan.start))
    warnings.push(`${onto} has all that the commits of ${name} did, so none of them is left.`);
  const pushed = await listRefs(clone.git, [`refs/remotes/*/${branch}`]);
  for (const [ref, commit] of pushed) {
    if ((await countCommits(clone.git, plan.commit, commit)) === 0) continue;
    warnings.push(
      `${printable(ref.slice('refs/remotes/'.length))} has the old commits. Coppice never forces a push; \`git push --force-with-lease\` does.`,
    );
  }
}
