// Takes a checkpoint. It needs no lease, since it only reads the worktree and adds a ref.
//   1. Bring a sandboxed run's commits into the clone.
//   2. Read the worktree. If it is as the latest checkpoint has it, that is all.
//   3. Keep the commits of submodules, and write the commit, which says in its message whose work is whose.
//   4. Give it the next number by creating its ref, which only one caller can do, and prove it to be whole.
// No ref reaches the new objects before step 4. If a gc takes them, the files are still there, and it starts again,
// out of the gc's sight (own-objects.ts).
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { allOf, hasCode, isPresent, throwIfAborted, withTemporaryFolder } from '@coppice/core';
import { type Git, readRef, SCRATCH_COMMITTER, writeCommit } from '@coppice/git';
import {
  CHECKPOINT_TRAILER,
  type CheckpointNote,
  checkpointRefs,
  type Found,
  gitIn,
  isCollecting,
  moveRefDurably,
  objectsMissing,
  type Present,
  reportEvent,
  withSyncedWrites,
} from '@coppice/store';
import { collectPrivateGit } from '../private-git/collect.ts';
import { describeCheckpoint, readCheckpoints, type StoredCheckpoint } from './list.ts';
import { describeState, type Occasion } from './note.ts';
import { bringIntoClone, withOwnObjects } from './own-objects.ts';
import { isSameState, type PresentState, type Reader, TIMELESS_COMMITTER } from './present.ts';
import { type BeforeChange, readBeforeChange, readSettledRecord, readWithoutLease } from './reading.ts';
import { keepSubmodules } from './submodules.ts';

export interface Taken {
  checkpoint: StoredCheckpoint;
  created: boolean;
  state: PresentState;
}

/** The pause before each further attempt. */
const PAUSES_MS = [0, 10, 50, 100, 200, 400];

export async function takeCheckpoint(
  found: Found,
  { path, gitDir }: Pick<Present, 'path' | 'gitDir'>,
  occasion: Occasion,
  change?: BeforeChange,
): Promise<Taken> {
  throwIfAborted(occasion.signal);
  await collectPrivateGit(found);
  const { clone, record } = found;
  const git = withSyncedWrites({ ...gitIn(clone, path), signal: occasion.signal });
  const take = async (scratch: string): Promise<Taken> => {
    const tried = { number: 0 };
    for (const pauses = [...PAUSES_MS]; ; ) {
      const isRetry = pauses.length < PAUSES_MS.length;
      try {
        const reader = { clone, record, git, gitDir, scratch };
        return await takeOnce(isRetry ? withOwnObjects(reader) : reader, occasion, tried, change);
      } catch (error) {
        const pause = pauses.shift();
        // A run that has just ended is the cause of whatever failed.
        if (!change) readSettledRecord(found);
        if (!hasCode(error, 'GIT_FAILED', 'OBJECTS_MISSING')) throw error;
        // Nothing writes in a worktree that is being adopted, so only a gc can make a third reading come out better.
        if (occasion.reason === 'adoption' && isRetry && !isCollecting(clone.commonDir)) throw error;
        if (pause === undefined) throw isCollecting(clone.commonDir) ? objectsMissing(path) : error;
        await sleep(pause);
      }
    }
  };
  return change ? take(change.scratch) : withTemporaryFolder(take);
}

async function takeOnce(
  given: Reader,
  occasion: Occasion,
  tried: { number: number },
  change?: BeforeChange,
): Promise<Taken> {
  const [{ reader, state }, earlier] = await allOf([
    change ? readBeforeChange(given, change) : readWithoutLease(given),
    readCheckpoints(given.clone.git, given.record.branch),
  ]);
  const { clone, record } = reader;
  const latest = earlier.at(-1);
  const isKnown =
    latest?.note.worktreeId === record.id &&
    isSameState(state, latest) &&
    (occasion.label ?? latest.note.label) === latest.note.label &&
    (!(change || occasion.reason === 'fork') || state.index === latest.note.index);
  if (isKnown) return { checkpoint: latest, created: false, state };

  const [note] = await allOf([
    describeState(reader, state, occasion, latest?.note),
    keepSubmodules(reader, state.submodules, state.checkouts),
  ]);
  const commit = await commitState(reader.git, state, note);
  const refOf = (number: number): string => `${checkpointRefs(record.branch)}/${number}`;
  // A git that was killed may have left a ref locked, and a later version may have made one that this cannot read.
  const isBlocked = async (ref: string): Promise<boolean> =>
    isPresent(join(clone.commonDir, `${ref}.lock`)) || (await readRef(clone.git, ref)) !== undefined;
  let number = (latest?.number ?? 0) + 1;
  while (number <= tried.number && (await isBlocked(refOf(number)))) number++;
  tried.number = number;
  const ref = refOf(number);
  throwIfAborted(occasion.signal);
  const known = [record.startCommit, ...(latest ? [latest.commit] : [])];
  await bringIntoClone(reader, commit, () =>
    moveRefDurably(clone.git, { ref, from: null, to: commit }, 'checkpoint', known),
  );
  const checkpoint = { ref, number, commit, tree: state.tree, note };
  reportEvent(reader, { type: 'checkpointed', result: describeCheckpoint(checkpoint) });
  return { checkpoint, created: true, state };
}

async function commitState(git: Git, { tree, commits }: PresentState, note: CheckpointNote): Promise<string> {
  const { head, tip, index, stopped, lineage, recordedBase } = note;
  const hold = (held: string | null | undefined, message: string): Promise<string> | undefined =>
    held ? writeCommit(git, { tree: held, parents: [head], message }, TIMELESS_COMMITTER) : undefined;
  const holders = await allOf([hold(index, 'The index\n'), hold(stopped?.tree, 'The stopped command\n')]);
  const leftBase = lineage.baseCommit === recordedBase ? undefined : recordedBase;
  const parents = [...new Set([head, tip, ...holders, ...commits, leftBase].flatMap((commit) => commit ?? []))];
  const subject = `Checkpoint of ${note.branch}${note.label === null ? '' : `: ${note.label}`}`;
  const message = `${subject}\n\n${CHECKPOINT_TRAILER}: ${JSON.stringify(note)}\n`;
  return writeCommit(git, { tree, parents, message }, SCRATCH_COMMITTER);
}
