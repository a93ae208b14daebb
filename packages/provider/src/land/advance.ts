// Moves a target to a commit that has passed, with the checkout that is on it. The steps, and why in this order:
//   1. Lock the checkout's index as git does, so that the user cannot stage or commit in between.
//   2. Plan, and make the new files and the new index aside. A conflict or a failure up to here changes nothing.
//   3. Record the move. If the user has edited those files, keep them under a ref too.
//   4. Write the files, then the index, and move the ref last. After a kill the work then looks like an edit of the
//      user's. With the ref first it would look undone, and their next commit would undo it.
// Each step can be done again, which is how the next command finishes.
import { mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { waitForSwitches } from '@coppice/capture';
import { hasCode, printable, shellWord, toCoppiceError } from '@coppice/core';
import {
  branchRef,
  copyIndex,
  diffTrees,
  readHeadBranch,
  readRef,
  refreshIndex,
  SCRATCH_COMMITTER,
  updateRefs,
  writeCommit,
} from '@coppice/git';
import { saveCommit } from '@coppice/store';
import { oneAtATime } from '../apply/apply.ts';
import type { ApplyPlan } from '../apply/plan.ts';
import { prepareFiles, writeFiles } from '../apply/write.ts';
import { noteOwnWrites } from '../notices/own-writes.ts';
import {
  type Checkout,
  type CheckoutJob,
  checkoutBusy,
  findCheckout,
  lockedBy,
  planCheckout,
  planFiles,
  prepareIndex,
  withoutDeleted,
} from './checkout.ts';
import { indexLock, withIndexLock } from './index-lock.ts';
import { type Advance, type Mover, type Obstacle, saveLanding, type TargetMove } from './job.ts';
import { moveRef } from './move-ref.ts';

type Branches = Mover['record']['branches'];
type CheckoutMove = TargetMove & { from: string; wasCutOff?: boolean };
/** Records the move. */
type Begin = (move: TargetMove) => void;

const EDIT_TRIES = 3;

/** Cannot be cancelled. `branches` are those that land with this move. */
export async function advanceTarget(mover: Mover, move: TargetMove, branches: Branches): Promise<Advance> {
  const { clone } = mover;
  const earlier = mover.record.branches;
  const begin = (begun: TargetMove): void => saveLanding(mover, { move: begun, branches: [...earlier, ...branches] });
  const { from } = move;
  const wasCutOff = mover.record.move !== undefined;
  const checkout = from === move.to ? undefined : await findCheckout(mover, move.branch);
  if (checkout && 'reason' in checkout) return checkout;

  let result: Advance;
  if (checkout && from) result = await advanceLocked(mover, checkout, { ...move, from, wasCutOff }, begin);
  else {
    begin(move);
    result = await moveRef(mover, move);
    // A checkout that began to switch to the target just before it moved would show the work as undone.
    const hasMoved = result === 'done' && from && from !== move.to;
    if (hasMoved) await waitForSwitches(clone.commonDir, clone.context.logger);
    const late = hasMoved ? await findCheckout(mover, move.branch) : undefined;
    const followed =
      late && from && ('reason' in late ? late : await advanceLocked(mover, late, { ...move, from }, begin));
    if (followed && typeof followed === 'object')
      mover.warnings.push(
        `${printable(move.branch)} was checked out as it moved, and may lack the work. ${followed.message}`,
      );
  }
  const backup = mover.record.move?.files?.ref;
  // An earlier try that was cut off may have written some files, and then its backup is still needed.
  if (backup && (result === 'done' || !move.files)) await updateRefs(clone.git, [{ ref: backup, to: null }], 'landed');
  saveLanding(mover, { move: undefined, ...(result !== 'done' && { branches: earlier }) });
  return result;
}

async function advanceLocked(mover: Mover, checkout: Checkout, move: CheckoutMove, begin: Begin): Promise<Advance> {
  const result = await oneAtATime(mover.clone, {}, (scratch) =>
    withIndexLock(checkout.gitDir, async () => {
      for (let tries = 1; ; tries++) {
        const job = {
          ...checkout,
          clone: mover.clone,
          scratch: mkdtempSync(join(scratch, 'try-')),
          branch: move.branch,
        };
        const outcome = await advanceCheckout(mover, job, move, begin);
        if (typeof outcome === 'string' || !outcome.isPassing || tries === EDIT_TRIES) return outcome;
      }
    }),
  );
  return result ?? lockedBy(indexLock(checkout.gitDir));
}

async function advanceCheckout(
  mover: Mover,
  job: CheckoutJob,
  move: CheckoutMove,
  begin: Begin,
): Promise<'done' | 'again' | (Obstacle & { isPassing?: boolean })> {
  const { clone, git, gitDir, scratch } = job;
  const isOnTarget = async (): Promise<boolean> => (await readHeadBranch(git, gitDir)) === move.branch;
  const tip = await readRef(git, branchRef(move.branch));
  if ((tip !== move.from && tip !== move.to) || !(await isOnTarget())) return 'again';
  const range = move.files ?? move;
  const plan = await planCheckout(job, move, move.wasCutOff ? await withoutDeleted(job, range) : range);
  if ('reason' in plan) return plan;
  await Promise.all([prepareFiles(job, plan.files), prepareIndex(plan)]);

  const stale = mover.record.move?.files?.ref;
  if (stale && !move.files) await updateRefs(clone.git, [{ ref: stale, to: null }], 'landed');
  const files = move.files ?? (await keepEdits(job, move.from, plan.files));
  const [index, oldIndex] = [join(gitDir, 'index'), join(scratch, 'old-index')];
  const hadIndex = copyIndex(index, oldIndex);
  begin({ branch: move.branch, from: move.from, to: move.to, files });
  try {
    writeFiles(job, plan.files, subfolderOf(mover, job));
  } catch (error) {
    if (!hasCode(error, 'APPLY_FAILED')) throw error;
    const { message, files: edited } = toCoppiceError(error);
    const obstacle = checkoutBusy(
      message.replace('the apply', 'the landing'),
      edited ? 'Let it finish.' : 'Mend that.',
    );
    return { ...obstacle, files: edited, isPassing: edited !== undefined };
  }
  noteOwnWrites(
    clone,
    job.top,
    plan.files.writes.map(({ path }) => path),
  );
  await refreshIndex(plan.index);
  renameSync(plan.index.indexFile, index);
  const moved = (await isOnTarget()) ? await moveRef(mover, move) : 'again';
  if (moved === 'done') {
    for (const { path } of plan.files.submodules) mover.warnings.push(describeSubmodule(path));
    return 'done';
  }

  // A git that needs no index came between, such as `git switch -c` or a commit that was waiting for its message.
  if (hadIndex) renameSync(oldIndex, index);
  await takeFilesBack(mover, job, { from: (files ?? move).to, to: (files ?? move).from });
  return moved;
}

/** A renamed file is deleted before it is written anew, so in between the user's edits to it are nowhere else. */
async function keepEdits({ clone, branch }: CheckoutJob, from: string, plan: ApplyPlan): Promise<TargetMove['files']> {
  if ((await diffTrees(clone.git, from, plan.before)).length === 0) return undefined;
  const commit = (tree: string, parents: string[], when: string): Promise<string> =>
    writeCommit(
      clone.git,
      { tree, parents, message: `The checkout ${when} landing on ${branch}\n` },
      SCRATCH_COMMITTER,
    );
  const after = await commit(plan.after, [], 'after');
  const before = await commit(plan.before, [after], 'before');
  return { from: before, to: after, ref: await saveCommit(clone.git, branch, 'before-apply', before) };
}

async function takeFilesBack(mover: Mover, checkout: CheckoutJob, range: { from: string; to: string }): Promise<void> {
  const job = { ...checkout, scratch: mkdtempSync(join(checkout.scratch, 'back-')) };
  const plan = await planFiles(job, range);
  const edited = new Set(plan.refusals.map(({ path }) => path));
  const back = { ...plan, writes: plan.writes.filter(({ path }) => !edited.has(path)) };
  await prepareFiles(job, back);
  writeFiles(job, back, subfolderOf(mover, job));
  noteOwnWrites(
    job.clone,
    job.top,
    back.writes.map(({ path }) => path),
  );
}

function subfolderOf({ source }: Mover, { top }: CheckoutJob): string {
  return source.top === top ? source.subfolder : '';
}

function describeSubmodule(path: string): string {
  const name = printable(shellWord(path));
  return `The submodule ${name} changed, and its checkout is left as it is. \`git submodule update --init ${name}\` follows.`;
}
