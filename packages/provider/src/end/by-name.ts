import { hasCode } from '@coppice/core';
import {
  type ByNameOptions,
  type Context,
  type EndingKind,
  type FinalizeOptions,
  findWorktree,
  notAWorktree,
  type Outcome,
  openClone,
  type Released,
  type Removed,
  requireWorktree,
} from '@coppice/store';
import { discardDelivered, type HeldDelivery, withDelivered } from '../branches/delivered.ts';
import { asksToPublish, checkFinalizeOptions, publishDelivered } from '../branches/publish.ts';
import { unpublishEnded } from '../branches/unpublish.ts';
import type { DiscardOptions } from './discard.ts';
import { endByDiscard, endByFinalize, endByRelease, kindOfDiscard, refuseGone, wasGone } from './endings.ts';
import { holdToEnd, notThatRun } from './hold-to-end.ts';
import { addOutcome, cameTooLate, findOutcomes, readOutcomes, recallOutcome } from './outcomes.ts';

export function finalizeByName(
  context: Context,
  name: string,
  given: ByNameOptions & FinalizeOptions,
): Promise<Outcome> {
  const options = { ...given, repo: given.repo ?? '.' };
  return unlessRepeated({ context, name, options }, 'finalize', async () => {
    const found = await findWorktree(context, name, options.repo);
    if (found) {
      await checkFinalizeOptions(found.clone, found.record.branch, options);
      const run = await holdToEnd(found, 'finalize', options);
      if (!wasGone(run) || !options.runId || !asksToPublish(options))
        return endByFinalize({ run: refuseGone(run) }, options);
      // The first try was cut off as it removed the worktree, or has failed to push.
      if (!readOutcomes(found.clone, options.runId)) refuseGone(run);
    }
    const publish = (held: HeldDelivery): Promise<Outcome> =>
      keepOutcome(held, 'finalize', options, publishDelivered(held, options));
    return endDelivered(
      context,
      found?.record.branch ?? name,
      options,
      'finalize',
      asksToPublish(options) ? publish : undefined,
    );
  });
}

/** A repetition is carried out too while the run is the worktree's latest, since `exec` may have started more processes. */
export async function releaseByName(context: Context, name: string, options: ByNameOptions): Promise<Released> {
  const recall = (): Promise<Released | undefined> => recallByName({ context, name, options }, 'release');
  try {
    const found = await requireWorktree(context, name, options.repo);
    const run = await holdToEnd(found, 'release', options);
    const released = await endByRelease({ run: refuseGone(run) });
    return (await recall()) ?? released;
  } catch (error) {
    const first = (cameTooLate(error) || hasCode(error, 'WORKTREE_HELD')) && (await recall());
    if (first) return first;
    throw error;
  }
}

export function discardByName(
  context: Context,
  name: string,
  options: ByNameOptions & DiscardOptions,
): Promise<Removed> {
  const [call, by] = [{ context, name, options }, kindOfDiscard(options)];
  return unlessRepeated(call, by, async () => {
    const found = await findWorktree(context, name, options.repo);
    const discard = async (held: HeldDelivery): Promise<Removed> => {
      const removed = await keepOutcome(held, by, {}, discardDelivered(held));
      removed.warnings.push(...(await unpublishEnded(held.clone, held.branch, options, 'discard')));
      return removed;
    };
    if (!found) return endDelivered(context, name, options, 'discard', options.keepBranch ? undefined : discard);
    // A call that may yet be refused must not cost a holder its lease.
    const run = await holdToEnd(found, by, options, options.onlyIfClean ? 'never' : 'always');
    if (!wasGone(run)) return endByDiscard({ run }, options);
    run.warnings.push(...(await unpublishEnded(found.clone, run.branch, options, 'discard')));
    return (await recallByName<Removed>(call, by)) ?? run;
  });
}

interface Call {
  context: Context;
  name: string;
  options: ByNameOptions & FinalizeOptions;
}

async function unlessRepeated<T>(call: Call, by: EndingKind, end: () => Promise<T>): Promise<T> {
  try {
    return (await recallByName<T>(call, by)) ?? (await end());
  } catch (error) {
    const first = cameTooLate(error) && (await recallByName<T>(call, by));
    if (first) return first;
    throw error;
  }
}

async function recallByName<T>({ context, name, options }: Call, by: EndingKind): Promise<T | undefined> {
  const { clone, outcomes } = (await findOutcomes(context, name, options)) ?? {};
  return clone && outcomes && recallOutcome(clone, outcomes.branch, { runId: outcomes.runId, by }, options);
}

/** For an ending of a delivered branch. */
async function keepOutcome<T extends object>(
  { clone, delivered }: HeldDelivery,
  by: EndingKind,
  asked: FinalizeOptions,
  ending: Promise<T>,
): Promise<T> {
  const result = await ending;
  const outcomes = readOutcomes(clone, delivered.runId);
  if (outcomes) addOutcome(clone, outcomes, { by, asked, result }, true);
  return result;
}

/** For a name that has no worktree. Fails unless it is a delivered branch and there are `steps` for one. */
async function endDelivered<T>(
  context: Context,
  name: string,
  { repo, runId }: ByNameOptions,
  purpose: string,
  steps: ((held: HeldDelivery) => Promise<T>) | undefined,
): Promise<T> {
  const clone = steps && (await openClone(context, repo));
  const result =
    clone &&
    (await withDelivered(clone, name, purpose, (held) => {
      if (runId !== undefined && held.delivered.runId !== runId) throw notThatRun(name, runId, held.delivered.runId);
      return steps(held);
    }));
  if (result) return result;
  throw await notAWorktree(context, name, repo);
}
