// A take-over is a fork of the checkpoint that a remote has, under the same branch.
//   1. Fetch and check the run, before the lease is taken. A local holder that it shows to be fenced loses the lease.
//   2. Keep the checkpoint, and swap the fence for a new value that has the same one. If the old holder has pushed
//      meanwhile, do so with what it pushed. If another clone came first, give up.
//   3. Set aside what this clone has of the branch, as `ifExists: 'fresh'` does, and make the worktree.
//   4. Record the claim last. Until then no late work of an earlier run here can be pushed under it, and a create that
//      fails or is killed leaves a run that nobody holds and anyone can take over.
import { describeCheckpoint, type StoredCheckpoint } from '@coppice/capture';
import { CoppiceError, invalidArgument, type OnFailure, printable, randomId, shellWord } from '@coppice/core';
import { pushAtomically, SCRATCH_COMMITTER, writeCommit } from '@coppice/git';
import type { LeaseStatus } from '@coppice/lease';
import {
  type CreateOptions,
  type CreateRequest,
  fenceRef,
  formatFenceNote,
  openRemote,
  type PublishedRecord,
  publishedRecords,
  type Remote,
  type Run,
  reportStep,
  type TakenOver,
  worktreeRecords,
} from '@coppice/store';
import { addressOf, listClaimRemotes } from '../branches/claim-remote.ts';
import { lookAfter, saveFence, takeOverCommand, withFenceLock } from '../branches/fence.ts';
import { isClaimSpent } from '../branches/unpublish.ts';
import type { Fetched } from '../checkpoints/portable.ts';
import { fetchRun, isHeldHere, keepFetched } from '../checkpoints/published.ts';
import { findNameClash } from './branch-name.ts';
import { type Discard, type Meeting, meetExisting, refuseToReplace } from './existing.ts';
import { findTargetHere } from './take-over-target.ts';

export interface TakeOver {
  remote: Remote;
  fetched: Fetched;
  /** The run in this clone that has lost the fence. */
  fencedRunId: string | undefined;
}

/** A fence that this create has moved. */
export interface Claim {
  record: PublishedRecord;
  takenOver: TakenOver;
}

/** An old holder that pushes faster than this can fetch. */
const MOST_TRIES = 10;

export function checkTakeOverOptions(options: CreateOptions): void {
  const { takeOver, branch, ifExists } = options;
  if (takeOver === undefined) return;
  if (typeof takeOver !== 'string' || takeOver === '')
    throw invalidArgument('takeOver must name a remote.', 'Give it as in --take-over origin.');
  if (branch === undefined) throw invalidArgument('--take-over needs the branch of the run.', 'Name it with --branch.');
  const other = (['from', 'base', 'pr', 'replay', 'pull', 'fork'] as const).find((name) =>
    name === 'pull' || name === 'replay' ? options[name] : options[name] !== undefined,
  );
  if (other)
    throw invalidArgument(
      `A run that is taken over keeps its base and its files, so it takes no ${other}.`,
      'Leave one out.',
    );
  if (ifExists === 'continue') {
    const message = "A take-over continues the remote's run, and cannot also continue this clone's.";
    throw invalidArgument(message, 'Leave --if-exists out to have the work here saved, or give fail.');
  }
}

/** Step 1. */
export async function prepareTakeOver({
  source,
  gitConfig,
  options,
  branch,
}: CreateRequest): Promise<TakeOver | undefined> {
  if (options.takeOver === undefined) return undefined;
  const { clone } = source;
  const remote = openRemote(clone, gitConfig, { ...options, remote: options.takeOver }, '--take-over');
  // Read before the fetch, so that a push which this clone makes meanwhile is not taken for another clone's.
  const [earlier, runId] = [publishedRecords.read(clone, branch), worktreeRecords.read(clone, branch)?.runId];
  const fetched = await fetchRun(remote, branch);
  const isFenced =
    earlier &&
    listClaimRemotes(gitConfig, earlier).includes(remote.remote) &&
    earlier.holder !== fetched.fence.holder &&
    !isHeldHere(remote, fetched);
  return { remote, fetched, fencedRunId: isFenced ? runId : undefined };
}

export function isFencedHolder(takeOver: TakeOver | undefined, { holder, ending }: LeaseStatus): boolean {
  return !ending && holder.runId === takeOver?.fencedRunId;
}

/** Steps 2 and 3, up to where the worktree is made. */
export async function meetTakeOver(
  meeting: Meeting,
  takeOver: TakeOver,
  discard: Discard | undefined,
): Promise<Meeting & { claim: Claim }> {
  const { request, hold } = meeting;
  const { options, branch } = request;
  await (options.ifExists === 'fail' ? meetExisting(meeting, undefined) : refuseToReplace(meeting));
  const clash = await findNameClash(hold);
  if (clash) throw clash;
  const { checkpoint, fetched, record } = await swapFence(request, takeOver);
  const { remote } = record;
  meeting.onFailure(() =>
    discard?.onNotPutBack(
      `The run was taken from its old holder, and is still on ${printable(remote)}. ${takeOverCommand(branch, remote)} tries again.`,
    ),
  );

  const { lineage } = checkpoint.note;
  const target = await findTargetHere(takeOver.remote, fetched, hold.warnings);
  const inherits = { ...checkpoint, note: { ...checkpoint.note, lineage: { ...lineage, target } } };
  const asFork = { ...request, inherits, options: { ...options, replay: undefined, ifExists: 'fresh' as const } };
  const met = await meetExisting({ ...meeting, hold, request: asFork }, discard);
  return { ...met, claim: { record, takenOver: { ...describeCheckpoint(checkpoint), remote } } };
}

async function swapFence(
  { source, gitConfig, branch, runId, options }: CreateRequest,
  { remote, fetched: first }: TakeOver,
): Promise<{ checkpoint: StoredCheckpoint; fetched: Fetched; record: PublishedRecord }> {
  const { clone } = source;
  const holder = randomId();
  const facts = { branch, remote: remote.remote };
  const failed = (why: string, hint: string): CoppiceError =>
    new CoppiceError(
      'PUSH_FAILED',
      `The run on ${printable(branch)} could not be taken over on ${printable(remote.remote)}: ${why}`,
      { hint, ...facts },
    );
  for (
    let [fetched, tries] = [first, 1];
    tries <= MOST_TRIES;
    [fetched, tries] = [await fetchRun(remote, branch), tries + 1]
  ) {
    const { commit: from, ...fence } = fetched.fence;
    if (fence.holder !== first.fence.holder) {
      const message = `Another clone has just taken over the run on ${printable(branch)}.`;
      throw new CoppiceError('LEASE_LOST', message, {
        hint: 'Leave it to that one, or try again to take it from there.',
        ...facts,
      });
    }
    const checkpoint = await keepFetched(clone, fetched);
    const message = formatFenceNote({ ...fence, holder, nonce: randomId(), runId });
    const to = await writeCommit(
      clone.git,
      { tree: fetched.tree, parents: [fetched.commit], message },
      SCRATCH_COMMITTER,
    );
    reportStep(options, 'push', 'Taking the run over');
    const failure = await pushAtomically(remote, [{ ref: fenceRef(branch), from, to }], { runsHook: false });
    const now = failure && (await lookAfter(failure, remote, [branch]))?.[0];
    if (!failure || now === to)
      return {
        checkpoint,
        fetched,
        record: {
          ...facts,
          address: addressOf(gitConfig, remote.remote),
          holder,
          commit: to,
          sent: [],
          endings: [],
          checkpoint: checkpoint.commit,
        },
      };
    if (now === undefined || now === from)
      throw failed(failure.said, 'Mend that, and try again. It needs the right to push to refs/coppice/ there.');
  }
  throw failed(`its holder pushed during each of ${MOST_TRIES} tries.`, 'Try again, or end that run.');
}

/**
 * Step 4. Any other new branch is a new run, which an earlier claim under its name must not fence or speak for, unless it
 * is forked from that run's work. So is a new worktree on a branch whose claim is spent.
 */
export async function settleClaim(
  { options }: CreateRequest,
  run: Run,
  { claim, forkOf }: { claim: Claim | undefined; forkOf: string | undefined },
  onFailure: OnFailure,
): Promise<void> {
  const { clone, branch, record, runId } = run;
  const isNewRun = async (): Promise<boolean> =>
    record.madeBranch ? forkOf !== branch : isClaimSpent(clone, branch, { signal: options.signal });
  if (!claim && !(record.id === runId && publishedRecords.read(clone, branch) && (await isNewRun()))) return;
  await withFenceLock(clone, branch, options.signal, async () => {
    const earlier = publishedRecords.read(clone, branch);
    onFailure(() => (earlier ? publishedRecords.write(clone, earlier) : publishedRecords.remove(clone, branch)));
    if (claim) return saveFence(clone, claim.record);
    if (earlier && record.madeBranch && options.ifExists === 'fresh') {
      const [name, where] = [branch, earlier.remote].map((word) => printable(shellWord(word)));
      run.warnings.push(
        `The earlier run stays published on ${where}. \`coppice prune --remote ${where} --dead ${name}\` clears it.`,
      );
    }
    publishedRecords.remove(clone, branch);
  });
}
