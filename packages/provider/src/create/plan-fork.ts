import { CoppiceError, printable } from '@coppice/core';
import type { CreateRequest, Hold } from '@coppice/store';
import { findParent, type Parent } from '../checkpoints/parent.ts';
import { type Plan, planBranch } from './plan.ts';

/** As `planBranch`. A fork's branch begins near its parent's files, and ../checkpoints/fork.ts takes it from there. */
export async function planBranchOrFork(request: CreateRequest, hold: Hold): Promise<Plan & { parent?: Parent }> {
  const { options } = request;
  if (options.fork === undefined) return planBranch(request, hold);
  const parent = await findParent(request, options.fork);
  const plan = await planBranch({ ...request, options: { ...options, from: parent.near } }, hold);
  if (plan.isNewBranch) return { ...plan, untrusted: plan.untrusted || parent.untrusted, parent };
  refuseForkOnto(request, hold);
  return plan;
}

/** For a branch that exists. A run that went on there would lack the parent's work. */
export function refuseForkOnto({ options }: CreateRequest, { branch }: Hold): void {
  if (options.fork === undefined) return;
  throw new CoppiceError('INVALID_BRANCH', `${printable(branch)} exists, and a fork needs a new branch.`, {
    hint: 'Pick another name, or leave out --fork to continue that branch.',
    branch,
  });
}
