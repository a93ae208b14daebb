// Publishes a checkpoint. The caller has the fence's lock from before it takes the checkpoint, so that an older state
// never follows a newer one. ../branches/fence.ts has the steps of the push.
import { isAncestorIfPresent, type StoredCheckpoint } from '@coppice/capture';
import { CoppiceError, printable, randomId, shellWord, withTemporaryFolder } from '@coppice/core';
import { type PushFailure, pushAtomically, SCRATCH_COMMITTER, writeCommit } from '@coppice/git';
import {
  type CheckpointOptions,
  type Found,
  fenceRef,
  formatFenceNote,
  type PublishedRecord,
  publishedRecords,
  worktreeRecords,
} from '@coppice/store';
import {
  describeUnreachable,
  fencedOff,
  forReading,
  isStillOurs,
  moveFence,
  readFences,
  readRemoteBranch,
  saveFence,
  saveLoss,
  takeOverCommand,
} from '../branches/fence.ts';
import { findBaselineRisk, type PushRemote } from '../branches/push.ts';
import { makePortable, type Unfit } from './portable.ts';

export async function pushCheckpoint(
  found: Found,
  checkpoint: StoredCheckpoint,
  remote: PushRemote,
  { pushBaseline }: CheckpointOptions,
): Promise<void> {
  const { clone, record } = found;
  const { branch, runId } = record;
  const { number, tree, note } = checkpoint;
  const failed = ({ why, hint }: Unfit, refused = true): CoppiceError => {
    const message = `Checkpoint ${number} of ${printable(branch)} is kept here, but was not pushed to ${printable(remote.label)}: ${why}`;
    return new CoppiceError('PUSH_FAILED', message, { hint, branch, remote: remote.label, refused });
  };
  const unanswered = await forgetIfEnded(found, remote).catch(describeUnreachable);
  if (unanswered) throw failed(explain(unanswered), false);
  const earlier = publishedRecords.read(clone, branch);
  if (!earlier) await checkFirstRemote(remote);
  if (earlier?.commit === null && (await wasFinishedElsewhere(found, checkpoint, remote)))
    throw fencedOff(branch, remote.label);
  const history = { ...note.lineage, tip: checkpoint.commit, published: earlier?.checkpoint ?? undefined };
  if (!pushBaseline && (await findBaselineRisk(clone, history, remote.trackedAs))) throw failed(holdsBaseline(branch));
  const portable = await withTemporaryFolder((scratch) => makePortable(found, checkpoint, scratch));
  if (typeof portable !== 'string') throw failed(portable);

  const known = earlier ?? firstRecord(branch, remote);
  const message = formatFenceNote({
    branch,
    holder: known.holder,
    nonce: randomId(),
    runId,
    number,
    remote: known.remote,
  });
  const commit = await writeCommit(clone.git, { tree, parents: [portable], message }, SCRATCH_COMMITTER);
  const sending = { ...known, sent: [...known.sent, commit] };
  const takeBack = (): void =>
    earlier ? publishedRecords.write(clone, earlier) : publishedRecords.remove(clone, branch);
  await saveFence(clone, sending);
  // An ending removes the worktree and then looks for this record, so one of the two sees the other.
  if (worktreeRecords.read(clone, branch)?.id !== note.worktreeId) {
    takeBack();
    throw failed({ why: 'its run has just ended.', hint: '`coppice status` shows what became of it.' });
  }

  const failure = await moveFence(remote, sending, commit);
  if (failure?.kind === 'lost') {
    // Otherwise this very push may have arrived before the other clone's.
    if (!earlier && cannotHaveArrived(failure.after)) {
      takeBack();
      throw alreadyPublished(branch, remote.label);
    }
    await saveLoss(clone, sending);
    throw fencedOff(branch, remote.label);
  }
  if (cannotHaveArrived(failure)) takeBack();
  if (failure) throw failed(explain(failure), failure.isRefusal ?? false);
  await saveFence(clone, {
    ...known,
    address: remote.address,
    commit,
    sent: [],
    endings: [],
    checkpoint: checkpoint.commit,
    lost: undefined,
  });

  if (known.commit === null && (await isHidden(remote, branch, commit))) {
    publishedRecords.remove(clone, branch);
    const why = 'it hides refs/coppice/ from fetches, so no other clone could take the run over.';
    throw failed({ why, hint: 'Lift its uploadpack.hideRefs for those refs, or use another remote.' });
  }
}

/** A fence's new value is a commit that no remote has yet. */
function cannotHaveArrived(failure: PushFailure | undefined): boolean {
  return Boolean(failure?.isRefusal || failure?.sentNoObjects);
}

/** An earlier run on the branch may have deleted the fence and got no answer. This one then makes a new claim. */
async function forgetIfEnded({ clone, record: { branch } }: Found, remote: PushRemote): Promise<undefined> {
  const claim = publishedRecords.read(clone, branch);
  if (!claim?.endings.length || (await readFences(remote, [branch]))[0] !== null) return;
  if (await isStillOurs(clone, remote, claim, null)) publishedRecords.remove(clone, branch);
}

async function checkFirstRemote(remote: PushRemote): Promise<void> {
  if (remote.hasName) return void (await forReading(remote));
  throw new CoppiceError(
    'NO_REMOTE',
    `A run is published on a remote that has a name, and ${printable(remote.label)} has none.`,
    {
      hint: 'Add it with `git remote add NAME URL`, and give --push NAME.',
    },
  );
}

/** A first claim that got no answer may have arrived, been taken over and ended. Then only the branch shows that. */
async function wasFinishedElsewhere(
  { clone, record }: Found,
  { commit }: StoredCheckpoint,
  remote: PushRemote,
): Promise<boolean> {
  // If the remote is away, the push says so.
  const theirs = await readRemoteBranch(remote, record.branch).catch(describeUnreachable);
  if (typeof theirs !== 'string' || (await isAncestorIfPresent(clone.git, theirs, commit))) return false;
  // While there is a fence, its value says who holds the run.
  const values = await readFences(remote, [record.branch]).catch(describeUnreachable);
  return !Array.isArray(values) || values[0] === null;
}

function firstRecord(branch: string, { remote, address }: PushRemote): PublishedRecord {
  return { branch, remote, address, holder: randomId(), commit: null, sent: [], checkpoint: null, endings: [] };
}

/** A fence that no fetch shows, and that can still be deleted by its value, is hidden. It is then gone. */
async function isHidden(remote: PushRemote, branch: string, commit: string): Promise<boolean> {
  const values = await readFences(remote, [branch]).catch(describeUnreachable);
  if (!Array.isArray(values) || values[0] !== null) return false;
  return !(await pushAtomically(remote, [{ ref: fenceRef(branch), from: commit, to: null }], { runsHook: false }));
}

function holdsBaseline(branch: string): Unfit {
  return {
    why: 'that could publish uncommitted work of yours, which its history holds as a baseline.',
    hint: `--push-baseline publishes it too. \`coppice sync ${printable(shellWord(branch))} --no-replay\` takes the run off it.`,
  };
}

function explain({ kind, said, isRefusal }: PushFailure): Unfit {
  if (kind === 'silent')
    return { why: said, hint: 'Check the network, or raise --push-timeout for a slow hook. Then try again.' };
  const needs = 'The remote must take atomic pushes to refs/coppice/, and the pre-push hook must pass.';
  return {
    why: said,
    hint: isRefusal ? needs : `Mend that and try again; Coppice shows no prompt for a password. ${needs}`,
  };
}

function alreadyPublished(branch: string, remote: string): CoppiceError {
  const where = printable(shellWord(remote));
  const message = `Another run on ${printable(branch)} is published on ${where}, so this one's checkpoint was not pushed.`;
  const hint = `${takeOverCommand(branch, remote)} continues that one. If it is dead, \`coppice prune --remote ${where} --dead ${printable(shellWord(branch))}\` clears it.`;
  return new CoppiceError('ALREADY_PUBLISHED', message, { hint, branch, remote });
}
