// `land` takes branches to their targets:
//   1. Wait for the turn (queue.ts), and finish a landing that was killed (finish.ts).
//   2. Hold each branch, and read its own commits (work.ts).
//   3. Put them on the target's tip (stack.ts, baseline.ts) and check that tree (check.ts). See group.ts.
//   4. Push if asked to (remote.ts), move the target with its checkout (advance.ts), and remove the branch (remove.ts).
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  CoppiceError,
  deleteTree,
  hasCode,
  listNames,
  mapLimited,
  printable,
  randomId,
  toCoppiceError,
  withTemporaryFolder,
} from '@coppice/core';
import { branchRef, listRefs } from '@coppice/git';
import { readLease } from '@coppice/lease';
import {
  type Context,
  type Hold,
  holdBranch,
  type Landing,
  type LandOptions,
  leaseSlot,
  releaseHold,
  suggestBranch,
  worktreeHeld,
} from '@coppice/store';
import { findFenceObstacle } from '../branches/land-fence.ts';
import { openPushRemote } from '../branches/push.ts';
import { recoverWorktree } from '../recovery/recover.ts';
import { finishLanding } from './finish.ts';
import { type Candidate, type Destination, landGroup, readStart } from './group.ts';
import { idOf } from './history.ts';
import { type LandJob, landingFolder, saveLanding } from './job.ts';
import { hasOwnMessage } from './messages.ts';
import { prepareJob, withScratch } from './prepare.ts';
import { inTurn } from './queue.ts';
import { skipBranch } from './skip.ts';
import { chooseTargets, listParents, putParentsFirst } from './targets.ts';
import { describeLeftOut, readWork } from './work.ts';

type Named = { branch: string; tip: string; hold: Hold | undefined };
type Member = Named & Pick<Candidate, 'parents'>;

const READ_AT_ONCE = 4;

export async function landBranches(
  context: Context,
  given: string | readonly string[],
  options: LandOptions,
): Promise<Landing> {
  const prepared = await prepareJob(context, typeof given === 'string' ? [given] : given, options);
  const names = [...new Set([given].flat())];
  const { clone, result } = prepared;
  try {
    if (options.dryRun) await withTemporaryFolder((scratch) => landAll(withScratch(prepared, scratch), names));
    else {
      await inTurn(clone, `coppice land ${names.join(' ')}`, options, async (turn) => {
        const job = withScratch(prepared, join(landingFolder(clone), 'scratch'));
        result.landed.push(
          ...(await finishLanding(job, turn)).filter(({ branch, removed }) => removed && names.includes(branch)),
        );
        mkdirSync(job.scratch, { recursive: true });
        try {
          await landAll(
            job,
            names.filter((name) => !result.landed.some(({ branch }) => branch === name)),
          );
        } finally {
          // A move that failed halfway is left for the next command to finish.
          if (!job.record.move) saveLanding(job, { branches: [] });
          deleteTree(job.scratch);
        }
      });
    }
  } catch (error) {
    throw withProgressSoFar(error, result);
  }
  const byOrder = (one: { branch: string }, other: { branch: string }): number =>
    names.indexOf(one.branch) - names.indexOf(other.branch);
  return { ...result, skipped: result.skipped.sort(byOrder), warnings: [...new Set(result.warnings)] };
}

async function landAll(job: LandJob, names: readonly string[]): Promise<void> {
  const { clone, options } = job;
  const targetOf = await chooseTargets(job, names);
  const holds: Hold[] = [];
  try {
    const groups = new Map<string, { target: Destination; members: Member[] }>();
    for (const named of await holdBranches(job, names, holds)) {
      const target = await targetOf(named.branch);
      if (!target) {
        skipBranch(job, named.branch, {
          reason: 'no-target',
          message: 'Coppice cannot tell which branch it is meant for.',
        });
        continue;
      }
      if (!groups.has(target.branch)) {
        const remote = options.push
          ? await openPushRemote(clone, target.branch, { ...options, repo: job.checkSource })
          : undefined;
        groups.set(target.branch, { target: { ...target, remote, failures: new Map() }, members: [] });
      }
      const group = groups.get(target.branch);
      group?.members.push({ ...named, parents: listParents(job, named.branch, names) });
      if (group) group.target.upstream ??= target.upstream;
    }
    for (const { target, members } of groups.values()) await landOn(job, target, members);
  } finally {
    for (const hold of holds) releaseHold(hold);
  }
}

/** Adds each hold to `holds` as it is taken. A dry run only looks at the leases. */
async function holdBranches(job: LandJob, names: readonly string[], holds: Hold[]): Promise<Named[]> {
  const { clone, options } = job;
  const free: Omit<Named, 'tip'>[] = [];
  for (const branch of names) {
    try {
      const lease = options.dryRun ? readLease(leaseSlot(clone, branch)) : undefined;
      if (lease?.liveness === 'live') throw worktreeHeld(branch, lease);
      const hold = options.dryRun
        ? undefined
        : await holdBranch(clone, branch, { runId: randomId(), command: 'coppice land' });
      if (hold) holds.push(hold);
      if (hold) await recoverWorktree(hold);
      free.push({ branch, hold });
    } catch (error) {
      if (!hasCode(error, 'WORKTREE_HELD', 'WORKTREE_BROKEN')) throw error;
      const { code, message, hint } = toCoppiceError(error);
      skipBranch(
        job,
        branch,
        code === 'WORKTREE_HELD' ? { reason: 'held', message } : { reason: 'not-ready', message, hint },
      );
    }
  }
  const tips = await listRefs(job.git, ['refs/heads']);
  const found: Named[] = [];
  for (const { branch, hold } of free) {
    const tip = tips.get(branchRef(branch));
    if (tip) found.push({ branch, tip, hold });
    else {
      const suggestion = await suggestBranch(clone, branch, ['worktree', 'delivered', 'local']);
      skipBranch(job, branch, {
        reason: 'not-found',
        message: `This clone has no branch "${printable(branch)}".${suggestion}`,
      });
    }
  }
  return found;
}

async function landOn(job: LandJob, target: Destination, members: readonly Member[]): Promise<void> {
  const { options, warnings } = job;
  const start = await readStart(job, target);
  const read = await mapLimited(members, READ_AT_ONCE, async ({ branch, tip, hold, parents }): Promise<Candidate[]> => {
    const fenced = await findFenceObstacle(job.clone, branch, target.remote, options);
    const work = fenced ?? ('reason' in start ? start : await readWork(job, branch, tip, start.start));
    if (!('reason' in work)) return [{ ...work, hold, parents }];
    skipBranch(job, branch, work);
    return [];
  });
  const candidates = putParentsFirst(read.flat());

  // Without a check there is nothing to learn from landing one at a time.
  const isOneGroup = options.batch || options.dryRun || job.check.length === 0;
  for (const group of isOneGroup ? [candidates] : candidates.map((one) => [one])) await landGroup(job, target, group);

  const landed = candidates.filter((work) => job.result.landed.some(({ branch }) => branch === work.branch));
  const taken = new Set(landed.flatMap(({ commits, earlier }) => [...earlier, ...commits].map(idOf)));
  for (const work of landed) {
    const leftOut = work.below.filter((commit) => !taken.has(commit));
    if (leftOut.length > 0) warnings.push(describeLeftOut(work, leftOut, target.branch));
    if (options.message !== undefined && !options.squash && !work.commits.some(hasOwnMessage)) {
      warnings.push(
        `The commits of ${printable(work.branch)} keep their own messages. With --squash the message is used.`,
      );
    }
  }
}

/** What has landed stays landed, so the error says so. */
function withProgressSoFar(error: unknown, { landed, warnings, dryRun }: Landing): unknown {
  if (dryRun || landed.length + warnings.length === 0) return error;
  const { code, message, ...details } = toCoppiceError(error).toJSON();
  const sofar =
    landed.length > 0
      ? [
          `These have landed: ${listNames(
            landed.map(({ branch }) => branch),
            100,
          )}.`,
        ]
      : [];
  return new CoppiceError(code, message, { ...details, warnings: [...warnings, ...sofar], cause: error });
}
