// What a finalize does on request once the worktree is gone. While its files are there they hold the baseline, and a
// retry after a crash would commit that as the run's work.

import { findRunBase } from '@coppice/capture';
import { invalidArgument } from '@coppice/core';
import { type Committer, committerFor, diffTrees, readConfig } from '@coppice/git';
import {
  type Clone,
  type Context,
  emptyReport,
  type FinalizeOptions,
  type Outcome,
  openSource,
  reportStep,
} from '@coppice/store';
import type { HeldDelivery } from './delivered.ts';
import { openPushRemote, type PushOptions, type PushRemote, pushDelivered } from './push.ts';
import { dropBaseline } from './without-baseline.ts';

export function asksToPublish({ withoutBaseline, push }: FinalizeOptions): boolean {
  return Boolean(withoutBaseline || push);
}

/** For a branch that was delivered earlier, as after a push that failed. */
export async function publishDelivered(held: HeldDelivery, options: PushOptions): Promise<Outcome> {
  const { clone, branch, tip, delivered, warnings } = held;
  const remote = await checkFinalizeOptions(clone, branch, options);
  if (options.message !== undefined) warnings.push('The work was committed earlier, so the message was not used.');
  const { baseCommit, baseline } = delivered;
  const facts = { branch, commit: tip, baseCommit, baseline, autoCommitted: false, files: [], ...emptyReport() };
  const committer = committerFor(clone.git, await readConfig(clone.git));
  return publishBranch(held, { ...facts, pushedTo: null, trash: null, warnings }, { committer, remote }, options);
}

export async function publishBranch(
  held: HeldDelivery,
  outcome: Outcome,
  { committer, remote }: { committer: Committer; remote: PushRemote | undefined },
  options: FinalizeOptions,
): Promise<Outcome> {
  if (options.withoutBaseline) reportStep(options, 'rebase', 'Taking the baseline out');
  const final = options.withoutBaseline ? await dropBaseline(held, committer) : held;
  const { git } = held.clone;
  const { delivered } = final;
  // The user may have rebased the branch since it was delivered.
  const { baseCommit } = (await findRunBase(git, final.tip, { delivered, head: null })) ?? delivered;
  const files = (await diffTrees(git, baseCommit, final.tip)).map(({ path, status }) => ({ path, status }));
  const local = { ...outcome, commit: final.tip, baseCommit, baseline: delivered.baseline, files };
  if (!remote) return local;

  reportStep(options, 'push', 'Pushing the branch');
  return { ...local, pushedTo: await pushDelivered(final, remote, local, options) };
}

/** Comes before the run is stopped, so that a mistaken call ends nothing. Starts git only to find the remote to push to. */
export async function checkFinalizeOptions(
  clone: Clone,
  branch: string,
  options: PushOptions,
): Promise<PushRemote | undefined> {
  checkValues(options);
  return options.push ? openPushRemote(clone, branch, options) : undefined;
}

/** The same, before there is a run. */
export async function checkAhead(context: Context, options: PushOptions & { branch?: string }): Promise<void> {
  checkValues(options);
  const { push, repo = '.', branch } = options;
  if (push) await openPushRemote((await openSource(context, repo)).clone, branch, { ...options, repo });
}

function checkValues({ message, exitCode, push, pushBaseline, pushTimeout, keepPublished }: FinalizeOptions): void {
  if (message !== undefined && (typeof message !== 'string' || message.trim() === '' || message.includes('\0'))) {
    throw invalidArgument('A commit message must be text that is not empty.', 'Give one, or leave the option out.');
  }
  if (exitCode !== undefined && !Number.isInteger(exitCode)) {
    throw invalidArgument('exitCode must be a whole number.', "Give the command's status, or leave the option out.");
  }
  if (push === '') throw invalidArgument("A remote's name cannot be empty.", 'Name one, or give --push no value.');
  if (push && keepPublished)
    throw invalidArgument('A push ends a published run, so it takes no --keep-published.', 'Leave one out.');
  if (!push && (pushBaseline || pushTimeout !== undefined)) {
    throw invalidArgument('--push-baseline and --push-timeout are for a push.', 'Add --push, or leave them out.');
  }
}
