// Lands a group of branches on one target with one check and one move. A group that cannot land is halved, and each
// half is tried on what has landed by then, so a failure ends at the one branch that causes it.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { listNames, printable, randomId, throwIfAborted } from '@coppice/core';
import { branchRef, isAncestor, readCommit, readRef } from '@coppice/git';
import { type Hold, publishedRecords, reportStep } from '@coppice/store';
import { findTargetObstacle, removeFencesToLand } from '../branches/land-fence.ts';
import type { Moved, Tip } from '../branches/move-commits.ts';
import type { PushRemote } from '../branches/push.ts';
import { advanceTarget } from './advance.ts';
import { runCheck } from './check.ts';
import { findCheckout, planCheckout } from './checkout.ts';
import type { Advance, LandJob, Obstacle } from './job.ts';
import { diverged, findUnpublishedBaseline, pushTarget, readRemoteTip } from './remote.ts';
import { describeLanded, removeLanded } from './remove.ts';
import { skipBranch } from './skip.ts';
import { stackWork } from './stack.ts';
import type { Work } from './work.ts';

/** A local branch that is landed on. */
export interface Destination {
  branch: string;
  /** The commit of a remote's branch, which the local one catches up with first. */
  upstream: string | undefined;
  remote: PushRemote | undefined;
  /** In a dry run, where it would be by now. */
  predicted?: string;
  /** The checks that failed, by their tree. The second half of a group often has the same one as the whole. */
  failures: Map<string, Obstacle>;
}

/** A dry run holds nothing. `parents` are the branches of this landing that it began on, nearest first. */
export type Candidate = Work & { hold: Hold | undefined; parents: string[] };
type Stacked = { work: Candidate; moved: Moved };
/** `local` is the target's tip, and `start` what the work is put on. */
type Start = { local: string | null; remote: string | undefined; start: string };

const MOST_TRIES = 10;
/** The reasons that may lie with one branch of a group. */
const WORTH_HALVING = ['check-failed', 'checkout-conflict', 'push-failed', 'taken-over'];

export async function landGroup(job: LandJob, target: Destination, group: readonly Candidate[]): Promise<void> {
  let waiting = group;
  for (let tries = 1; waiting.length > 0; tries++) {
    throwIfAborted(job.options.signal);
    const start = await readStart(job, target);
    if ('reason' in start) return skipAll(job, waiting, start);
    if (tries > MOST_TRIES) {
      const message = `${printable(target.branch)} moved during each of ${MOST_TRIES} tries.`;
      return skipAll(job, waiting, { reason: 'target-moving', message });
    }
    const { stack, later } = await stackGroup(job, waiting, start.start);
    const stacked = stack.map(({ work }) => work);
    waiting = waiting.filter((work) => stacked.includes(work) || later.includes(work));
    const result = stack.length > 0 ? await landStack(job, target, stack, start) : 'done';
    if (result === 'again') continue;

    if (result !== 'done' && stack.length > 1 && WORTH_HALVING.includes(result.reason)) {
      const half = waiting.indexOf(stacked[Math.ceil(stack.length / 2)] as Candidate);
      await landGroup(job, target, waiting.slice(0, half));
      return landGroup(job, target, waiting.slice(half));
    }
    if (result !== 'done') skipAll(job, stacked, result);
    return landGroup(job, target, later);
  }
}

export async function readStart(job: LandJob, target: Destination): Promise<Start | Obstacle> {
  const { git } = job;
  const local = (await readRef(git, branchRef(target.branch))) ?? null;
  const remote = target.remote && (await readRemoteTip(job, target.remote, target.branch));
  let start = target.predicted ?? local;
  for (const other of [target.upstream, remote]) {
    if (other && (!start || (await isAncestor(git, start, other)))) start = other;
  }
  if (!start) return { reason: 'no-target', message: `Its target, ${printable(target.branch)}, is gone.` };
  if (!target.remote) return { local, remote, start };
  const fenced = await findTargetObstacle(job.clone, target.branch, job.options);
  if (fenced) return fenced;
  if (remote && !(await isAncestor(git, remote, start))) return diverged(target.remote, target.branch);
  return (await findUnpublishedBaseline(job, target.remote, start)) ?? { local, remote, start };
}

/** A branch that does not fit on an earlier one waits in `later`, since that one may yet fail. */
async function stackGroup(
  job: LandJob,
  group: readonly Candidate[],
  start: string,
): Promise<{ stack: Stacked[]; later: Candidate[] }> {
  const stack: Stacked[] = [];
  const later: Candidate[] = [];
  let tip: Tip = { commit: start, tree: (await readCommit(job.git, start)).tree };
  for (const work of group) {
    reportStep(job.options, 'rebase', `Moving the commits of ${work.branch}`);
    const moved = findMissingParent(job, work, stack) ?? (await stackWork(job, work, tip));
    if (!('reason' in moved)) {
      stack.push({ work, moved });
      tip = { commit: moved.commit, tree: moved.tree };
    } else if (tip.commit !== start) later.push(work);
    else skipBranch(job, work.branch, moved);
  }
  return { stack, later };
}

function findMissingParent({ result }: LandJob, work: Candidate, stack: readonly Stacked[]): Obstacle | undefined {
  const [parent] = work.parents;
  const isThere = [...result.landed, ...stack.map((one) => one.work)].some(({ branch }) => branch === parent);
  if (parent === undefined || isThere || work.below.length === 0) return undefined;
  const message = `It began on ${printable(parent)}, which has not landed.`;
  return { reason: 'not-ready', message, hint: 'Land that one.' };
}

async function landStack(job: LandJob, target: Destination, stack: readonly Stacked[], start: Start): Promise<Advance> {
  const { options, result } = job;
  const { branch: onto, remote } = target;
  const { moved: tip } = stack.at(-1) as Stacked;
  const entries = stack.map(({ work, moved }) => ({
    branch: work.branch,
    tip: work.tip,
    commit: moved.commit,
    onto,
    commits: moved.commits.length,
    hasSidecars: work.clean !== undefined,
  }));
  const move = { branch: onto, from: start.local, to: tip.commit };
  const hasCheck = job.check.length > 0 && move.to !== move.from;

  const branches = entries.map(({ branch }) => branch);
  const changesRemote = remote || branches.some((branch) => publishedRecords.read(job.clone, branch));

  // What the checkout would refuse costs no check, and changes no remote.
  const refusal = hasCheck || changesRemote || options.dryRun ? await predictCheckout(job, move) : undefined;
  if (refusal) return refusal;
  if (options.dryRun) {
    target.predicted = tip.commit;
    result.landed.push(...entries.map((entry) => describeLanded(entry, false)));
    return 'done';
  }
  const hasMoved = async (): Promise<boolean> => ((await readRef(job.git, branchRef(onto))) ?? null) !== move.from;
  if (hasCheck) {
    const failure = target.failures.get(tip.tree) ?? (await checkStack(job, stack, onto));
    if (failure) target.failures.set(tip.tree, failure);
    if (await hasMoved()) return 'again';
    const obstacle = failure ?? (changesRemote && (await predictCheckout(job, move)));
    if (obstacle) return obstacle;
  }
  const pushed = remote
    ? await pushTarget(job, remote, { branch: onto, commit: move.to, known: start.remote }, branches)
    : ((await removeFencesToLand(job.clone, branches, options)) ?? 'done');
  if (pushed !== 'done') return pushed;

  if (!remote) throwIfAborted(options.signal);
  reportStep(options, 'land', `Moving ${onto}`);
  const advanced = await advanceTarget(job, move, entries);
  if (advanced !== 'done' && !remote) return advanced;
  if (advanced !== 'done') {
    const why = advanced === 'again' ? 'It moved meanwhile.' : advanced.message;
    job.warnings.push(
      `The work is pushed, but your own ${printable(onto)} did not follow. ${why} \`git pull --rebase\` brings it up to date.`,
    );
  }
  const held = stack.flatMap(({ work: { hold } }, at) => (hold && entries[at] ? { hold, entry: entries[at] } : []));
  result.landed.push(...(await removeLanded(job, held)));
  return 'done';
}

async function checkStack(job: LandJob, stack: readonly Stacked[], onto: string): Promise<Obstacle | undefined> {
  const branches = stack.map(({ work }) => work.branch);
  reportStep(job.options, 'check', `Checking ${listNames(branches)} on ${onto}`);
  const failure = await runCheck(job, (stack.at(-1) as Stacked).moved.commit, branches);
  if (!failure || !stack.some(({ work }) => work.baselines.length > 0)) return failure;
  return {
    ...failure,
    message: `${failure.message} It ran without your uncommitted work, which the run saw and may need.`,
  };
}

async function predictCheckout(
  job: LandJob,
  { branch, from, to }: { branch: string; from: string | null; to: string },
): Promise<Obstacle | undefined> {
  if (from === null || from === to) return undefined;
  const checkout = await findCheckout(job, branch);
  if (!checkout || 'reason' in checkout) return checkout;
  const scratch = join(job.scratch, randomId());
  mkdirSync(scratch);
  // In a dry run the job's environment names the folder of its objects.
  const git = { ...checkout.git, env: { ...job.git.env, ...checkout.git.env }, signal: job.options.signal };
  const plan = await planCheckout({ ...checkout, git, clone: job.clone, branch, scratch }, { from, to });
  return 'reason' in plan ? plan : undefined;
}

function skipAll(job: LandJob, group: readonly Work[], obstacle: Obstacle): void {
  for (const { branch } of group) skipBranch(job, branch, obstacle);
}
