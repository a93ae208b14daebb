import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CoppiceError, printable, randomId, shellWord, throwIfAborted } from '@coppice/core';
import { GITLINK_MODE, type TreeChange } from '@coppice/git';
import { withShortLock } from '@coppice/lease';
import type { Clone } from '../clone/clone.ts';
import { openSource } from '../clone/source.ts';
import { type Context, reportStep } from '../context.ts';
import { continues, findWork } from '../delivered/work.ts';
import { deliveryRecords } from '../records/delivery-record.ts';
import { worktreeRecords } from '../records/worktree-record.ts';
import { holdBriefly, releaseHold } from '../run/hold.ts';
import type { Applied, ApplyOptions, BranchWork } from '../types/delivery.ts';
import { type ApplyJob, type Plan, planApply } from './plan.ts';
import { explainRefusal, withWayBack } from './way-back.ts';
import { prepareFiles, writeFiles } from './write.ts';

/** The one place where Coppice writes into the user's checkout: all of the work or none, and only to its files. */
export async function applyBranch(context: Context, target: string, options: ApplyOptions): Promise<Applied> {
  const source = await openSource(context, options.repo);
  const { clone, top } = source;
  if (!top) throw noCheckout(source.gitDir);
  const work = await findWork(source, target, options);

  return oneAtATime(clone, options, async (scratch) => {
    const job = { clone, git: { ...source.git, signal: options.signal }, top, scratch, branch: work.branch };
    reportStep(options, 'merge', 'Merging the work with your files');
    const plan = await planRemainingWork(job, work);
    if (plan.refusals.length > 0) throw await explainRefusal(job, plan);
    await prepareFiles(job, plan);

    reportStep(options, 'write', 'Writing your files');
    throwIfAborted(options.signal);
    if (plan.writes.length > 0) await withWayBack(job, plan, () => writeFiles(job, plan, source.subfolder));
    rememberApplied(job, work);
    return {
      ...work,
      path: top,
      files: plan.writes.map(({ path, status }) => ({ path, status })),
      submodules: plan.submodules.map(({ path }) => path),
      warnings: [...work.warnings, ...plan.submodules.map(describeSubmodule)],
    };
  });
}

/** Two at once would each merge with files that the other is about to replace. */
function oneAtATime<T>(clone: Clone, { signal }: ApplyOptions, steps: (scratch: string) => Promise<T>): Promise<T> {
  const request = { runId: randomId(), purpose: 'coppice apply', signal };
  return withShortLock(join(clone.store, 'locks', 'apply'), request, async () => {
    const scratch = join(clone.store, 'apply');
    const clear = (): void => rmSync(scratch, { recursive: true, force: true });
    clear();
    mkdirSync(scratch);
    return steps(scratch).finally(clear);
  });
}

/** If the branch was continued after an apply, what the checkout has already must not conflict with its sequel. */
async function planRemainingWork(job: ApplyJob, { baseCommit, commit, warnings }: BranchWork): Promise<Plan> {
  const applied = deliveryRecords.read(job.clone, job.branch)?.applied;
  if (applied?.path !== job.top || applied.commit === commit || !(await continues(job.git, applied.commit, commit))) {
    return planApply(job, baseCommit, commit);
  }
  const earlier = await planApply(job, baseCommit, applied.commit);
  if (earlier.refusals.length > 0) {
    warnings.push('You have edited the work of an earlier apply, so only what the branch has gained since is applied.');
  }
  const undone = earlier.refusals.length === 0 && earlier.writes.length > 0;
  return planApply(job, undone ? baseCommit : applied.commit, commit);
}

/** The record is its holder's to write, so nothing is noted for a branch that is in use again. */
function rememberApplied({ clone, branch, top }: ApplyJob, { commit }: BranchWork): void {
  if (!deliveryRecords.read(clone, branch) || worktreeRecords.read(clone, branch)) return;
  const hold = holdBriefly(clone, branch, 'coppice apply');
  if (!hold) return;
  try {
    const record = deliveryRecords.read(clone, branch);
    if (record) deliveryRecords.write(clone, { ...record, applied: { commit, path: top } });
  } finally {
    releaseHold(hold);
  }
}

function describeSubmodule({ path, mode, oid, oldMode }: TreeChange): string {
  const name = printable(shellWord(path));
  if (mode !== GITLINK_MODE)
    return `The run removed the submodule ${name}, which is left as it is: \`git rm ${name}\`.`;
  const [did, first] = oldMode === GITLINK_MODE ? ['moved', ''] : ['added', 'add it with `git submodule add`, then '];
  return `The run ${did} the submodule ${name}, which is left as it is: ${first}\`git -C ${name} checkout ${oid}\`.`;
}

function noCheckout(path: string): CoppiceError {
  return new CoppiceError('APPLY_FAILED', `${path} is a git directory, and has no working tree to apply to.`, {
    hint: 'Start in a checkout, or name one with --cwd.',
    path,
  });
}
