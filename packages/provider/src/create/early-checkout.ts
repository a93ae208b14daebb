// What can be done for a worktree's files while the source is still being captured.

import { nameTree } from '@coppice/capture';
import { messageOf, type OnFailure } from '@coppice/core';
import { type CheckoutOptions, checkOutTree, hasOwnFilter, isSparse, withoutLazyFetch } from '@coppice/git';
import { type CreateRequest, gitIn, type Run, worktreeRecords } from '@coppice/store';
import { claimSpare, type Spare } from '../pool/claim.ts';
import type { Plan } from './plan.ts';

export interface EarlyStart {
  spare?: Spare;
  /** A checkout of the likely tree, under way in the worktree. `done` gives false if it failed. */
  early?: { tree: string; done: Promise<boolean> };
}

type Begun = { request: CreateRequest; run: Run; plan: Plan; registered: Promise<unknown> };

export async function startEarly({ request, run, plan, registered }: Begun, onFailure: OnFailure): Promise<EarlyStart> {
  const { gitConfig, options } = request;
  const spare = await claimSpare(request, run, onFailure);
  if (spare) return { spare };
  // The likely tree may have an older version of a filter's script, and a sparse checkout hides some of what differs.
  if (hasOwnFilter(gitConfig) || isSparse(gitConfig)) return {};
  const tree = plan.guess?.check.isCurrent ? nameTree(plan.start, plan.guess.check.cached) : plan.start;
  await registered;

  const stopper = new AbortController();
  const signal = AbortSignal.any([stopper.signal, ...(options.signal ? [options.signal] : [])]);
  const git = { ...gitIn(run.clone, run.record.path), signal };
  const done = checkOutTree(tree === plan.start ? git : withoutLazyFetch(git), tree, checkoutOptions(run)).then(
    () => true,
    (error: unknown) => {
      git.logger.debug({ why: messageOf(error) }, 'the early checkout failed');
      return false;
    },
  );
  onFailure(() => {
    stopper.abort();
    return done;
  });
  return { early: { tree, done } };
}

/** How git is to check out files for this run. */
export function checkoutOptions({ clone, lease }: Run): CheckoutOptions {
  const creates = worktreeRecords.list(clone).records.filter(({ phase }) => phase === 'making');
  return { onSpawn: (pid) => lease.addWorker(pid), checkouts: Math.max(creates.length, 1) };
}
