// What a create does about a branch that is there already, under its lease and before it plans anything.
// For `fresh`:
//   1. Find the new start, and refuse a branch that is in use. A mistake in the options then costs nothing.
//   2. Discard the worktree, which saves its uncommitted work.
//   3. Save the tip, and delete the branch. If the create fails later, the branch is put back.
import { CoppiceError, type OnFailure, printable, shellWord } from '@coppice/core';
import { branchRef, describeRefs, findCheckouts, readRef, updateRefs } from '@coppice/git';
import {
  branchInUse,
  type CreateRequest,
  deliveryRecords,
  type Hold,
  type PresentWorktree,
  saveCommit,
  untrustedMarks,
} from '@coppice/store';
import { deleteBranch } from '../removal/delete-branch.ts';
import { resolveStart } from './plan.ts';
import { fetchOwnBranch, pullBranch } from './pull.ts';

export interface Meeting {
  request: CreateRequest;
  hold: Hold;
  existing: PresentWorktree | undefined;
  onFailure: OnFailure;
}

export interface Discard {
  /** Ends the worktree's last run and removes it, with its work saved. It keeps the lease. */
  worktree(worktree: PresentWorktree): Promise<unknown>;
  /** Gets a warning for the error, if the create fails and the branch cannot be put back. */
  onNotPutBack(warning: string): void;
}

/** Returns what the create goes on with. */
export async function meetExisting(meeting: Meeting, discard: Discard | undefined): Promise<Meeting> {
  const { request, hold, existing } = meeting;
  const { ifExists = 'continue', pull } = request.options;
  if (ifExists === 'continue' && !pull) return meeting;
  const ref = branchRef(hold.branch);
  const local = (await describeRefs(hold.clone.git, [ref])).get(ref);
  // The plan refuses a symbolic ref.
  if (local?.target) return meeting;
  const isThere = Boolean(local ?? existing);
  if (ifExists === 'fail' && isThere) throw branchExists(hold.branch, 'already');
  if (ifExists === 'fresh') return isThere && discard ? startAgain(meeting, discard) : meeting;

  const fetched = pull ? await fetchOwnBranch(request) : undefined;
  if (fetched && ifExists === 'fail') throw branchExists(hold.branch, `on ${printable(fetched.remote)}`);
  if (fetched) await pullBranch(meeting, fetched);
  return meeting;
}

async function startAgain(meeting: Meeting, discard: Discard): Promise<Meeting> {
  const { request, hold, existing, onFailure } = meeting;
  const { clone, branch } = hold;
  const { options } = request;
  const ref = branchRef(branch);

  // 1.
  await refuseToReplace(meeting);
  const atHead = [options.from, options.base, options.pr].every((option) => option === undefined);
  const start = atHead ? undefined : await resolveStart(request);

  // 2.
  if (existing) await discard.worktree(existing);

  // 3.
  const tip = await readRef(clone.git, ref);
  if (tip) {
    const [delivered, mark] = [deliveryRecords.read(clone, branch), untrustedMarks.read(clone, branch)];
    const saved = await saveCommit(clone.git, branch, 'branch', tip);
    if (!(await deleteBranch(hold, tip, { kind: 'kept-elsewhere' }))) {
      const message = `${printable(branch)} was moved or checked out while it was being started again, and was kept.`;
      throw new CoppiceError('BRANCH_IN_USE', message, { hint: 'Try again.', branch });
    }
    const wayBack = `Get its old commits back with \`git branch ${printable(shellWord(`${branch}-old`))} ${saved}\`.`;
    onFailure(async () => {
      if (mark) untrustedMarks.write(clone, mark);
      await updateRefs(clone.git, [{ ref, from: null, to: tip }], 'put back').catch((error: unknown) => {
        discard.onNotPutBack(`${printable(branch)} could not be put back. ${wayBack}`);
        throw error;
      });
      if (delivered) deliveryRecords.write(clone, delivered);
    });
    const what = request.inherits ? 'is replaced by the run that was taken over' : 'starts again';
    hold.warnings.push(`${printable(branch)} ${what}. ${wayBack}`);
  }
  const target = start?.target === ref ? null : (start?.target ?? null);
  return { ...meeting, request: { ...request, start: start && { ...start, target } }, existing: undefined };
}

/** Refuses a branch that a checkout is on, other than its own worktree, and the worktree that the call was made in. */
export async function refuseToReplace({ request, hold: { clone, branch }, existing }: Meeting): Promise<void> {
  const own = existing?.run.record.path;
  const checkouts = await findCheckouts(clone.git, clone.commonDir, branch);
  const inTheWay = request.source.top === own ? own : checkouts.find((path) => path !== own);
  if (inTheWay) throw branchInUse(branch, inTheWay);
}

function branchExists(branch: string, where: string): CoppiceError {
  return new CoppiceError('BRANCH_EXISTS', `The branch ${printable(branch)} exists ${where}.`, {
    hint: 'Use another name. --if-exists continue goes on with its work, and --if-exists fresh saves that and starts again.',
    branch,
  });
}
