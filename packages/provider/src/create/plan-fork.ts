import { CoppiceError, invalidArgument, printable, shellWord } from '@coppice/core';
import type { CreateRequest, Hold } from '@coppice/store';
import { findParent, fromState, type Parent } from '../checkpoints/parent.ts';
import { describeContinued, type Plan, planBranch } from './plan.ts';

/**
 * Comes before anything is done about a branch that exists. A run that went on there would lack the parent's work, so
 * that must be asked for. A branch is started again only once its parent is known to exist.
 */
export async function settleForkRequest(request: CreateRequest): Promise<CreateRequest> {
  const { options, branch } = request;
  const { fork, ifExists = 'fail' } = options;
  if (fork === undefined) return request;
  if (ifExists === 'fresh' && (await findParent(request, fork)).needs === branch) {
    const name = printable(shellWord(branch));
    const hint = `Name one of its checkpoints, as in --fork ${name}:1, or use another branch.`;
    throw invalidArgument(`${printable(branch)} cannot start again as a fork of itself.`, hint);
  }
  return { ...request, options: { ...options, ifExists } };
}

/** As `planBranch`. A fork's branch begins near its parent's files, and ../checkpoints/fork.ts takes it from there. */
export async function planBranchOrFork(request: CreateRequest, hold: Hold): Promise<Plan & { parent?: Parent }> {
  const { options, source, inherits } = request;
  const named = options.fork === undefined ? undefined : await findParent(request, options.fork);
  const parent = inherits ? fromState(source, inherits) : named;
  if (!parent) return planBranch(request, hold);
  const { near, untrusted } = parent;
  const start = { start: near, target: null, untrusted };
  const plan = await planBranch({ ...request, start, options: { ...options, from: near } }, hold);
  if (plan.isNewBranch) return { ...plan, parent };
  if (inherits) {
    const { branch } = hold;
    throw new CoppiceError('BRANCH_EXISTS', `The branch ${printable(branch)} has just been made here.`, {
      hint: 'Try again.',
      branch,
    });
  }
  warnOfUnusedFork(request, hold, 'branch');
  return plan;
}

export function warnOfUnusedFork({ options: { fork } }: CreateRequest, hold: Hold, kind: 'branch' | 'worktree'): void {
  if (fork !== undefined) hold.warnings.push(`${describeContinued(hold, kind)}, not forked from ${printable(fork)}.`);
}
