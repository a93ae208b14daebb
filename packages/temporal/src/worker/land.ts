import { CoppiceError } from '@coppice/core';
import type { Landing, SkippedBranch, SkipReason } from '@coppice/provider';
import { checkBranch, clearNameClashes, fetchTarget, followRemote } from '@coppice/provider/adapter';
import { type BranchToLand, NO_STEPS } from '../common/protocol.ts';
import type { WorkerClone } from './clone.ts';
import { clearBranch } from './leftovers.ts';

/** These may be gone a moment later. If they last, they are reported as any other reason is. */
const MAY_PASS: SkipReason[] = ['checkout-busy', 'held', 'push-failed', 'target-moving'];
const ATTEMPTS_BEFORE_SKIP = 4;

/** Lands the branch as the remote has it. A repeat finds that the target has the work, and adds nothing. */
export async function landFromRemote(
  clone: WorkerClone,
  { branch, later = [], onto, squash, check, checkTimeout }: BranchToLand,
  { attempt, signal }: { attempt: number; signal: AbortSignal },
): Promise<Pick<Landing, 'landed' | 'skipped' | 'warnings'>> {
  const { provider, source, repo, remote } = clone;
  for (const name of later) checkBranch(name);
  for (const name of [onto, branch]) await clearNameClashes(source, name, signal);
  const target = await fetchTarget(source, onto, signal);
  const held = await findRun(clone, branch, signal);
  if (held) return { landed: [], skipped: [held], warnings: [] };
  await clearBranch(clone, branch);
  await followRemote(source, branch, signal);
  const options = { repo, onto: target, push: remote, squash, check, checkTimeout, signal };
  const { landed, skipped, warnings } = await provider.land(branch, options);
  const passing = skipped.find(({ reason }) => MAY_PASS.includes(reason));
  if (passing && attempt < ATTEMPTS_BEFORE_SKIP) {
    throw new CoppiceError('PUSH_FAILED', passing.message, { hint: passing.hint, branch });
  }
  // Branches stay on the remote, and nobody is there to delete the worker's copy.
  return { landed, skipped, warnings: warnings.filter((text) => !landed.some(({ warning }) => warning === text)) };
}

/** A bare claim counts only with its worktree, since a worker that woke late may have left it behind. */
async function findRun(
  { provider, repo, remote }: WorkerClone,
  branch: string,
  signal: AbortSignal,
): Promise<SkippedBranch | undefined> {
  const [run] = await provider.listPublished({ repo, remote, branch, signal });
  if (!run || (run.label === NO_STEPS && !run.heldHere)) return undefined;
  const message = 'A run on it has not been delivered to the remote yet.';
  const hint = 'Wait for its workflow. If that has ended, start another on the branch, with no steps.';
  return { branch, reason: 'held', message, hint, files: [], log: null, output: [] };
}
