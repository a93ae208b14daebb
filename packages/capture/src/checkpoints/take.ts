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
import { type Git, readHeadLog, readRef, SCRATCH_COMMITTER, writeCommit } from '@coppice/git';
import {
  CHECKPOINT_FORMAT,
  CHECKPOINT_TRAILER,
  type CheckpointNote,
  checkpointRefs,
  deliveryRecords,
  type Found,
  gitIn,
  isCollecting,
  moveRefDurably,
  objectsMissing,
  type Present,
  reportEvent,
  withSyncedWrites,
} from '@coppice/store';
import { readHistory } from '../history/run-history.ts';
import { collectPrivateGit } from '../private-git/collect.ts';
import { describeCheckpoint, readCheckpoints, type StoredCheckpoint } from './list.ts';
import { bringIntoClone, withOwnObjects } from './own-objects.ts';
import { isSameState, type PresentState, type Reader, readPresentState, TIMELESS_COMMITTER } from './present.ts';
import { describeSidecars } from './sidecars.ts';
import { keepSubmodules } from './submodules.ts';

export interface Occasion {
  reason: 'request' | 'adoption' | 'interval' | 'fork' | 'restore' | 'recovery';
  label?: string | undefined;
  signal?: AbortSignal | undefined;
}

export interface Taken {
  checkpoint: StoredCheckpoint;
  created: boolean;
  state: PresentState;
}

/** For a caller that goes on to change the files, and so needs a full reading and its private indexes. */
export interface BeforeChange {
  scratch: string;
  leftOut: readonly string[];
  /** May refuse the change, and then no checkpoint is made. */
  check?(state: PresentState): Promise<void>;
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
      try {
        const reader = { clone, record, git, gitDir, scratch };
        const isRetry = pauses.length < PAUSES_MS.length;
        return await takeOnce(isRetry ? withOwnObjects(reader) : reader, occasion, tried, change);
      } catch (error) {
        const pause = pauses.shift();
        if (!hasCode(error, 'GIT_FAILED', 'OBJECTS_MISSING')) throw error;
        if (pause === undefined) throw isCollecting(clone.commonDir) ? objectsMissing(path) : error;
        await sleep(pause);
      }
    }
  };
  return change ? take(change.scratch) : withTemporaryFolder(take);
}

async function takeOnce(
  reader: Reader,
  occasion: Occasion,
  tried: { number: number },
  change?: BeforeChange,
): Promise<Taken> {
  const { clone, record } = reader;
  const [state, earlier] = await allOf([
    readPresentState(reader, change?.leftOut),
    readCheckpoints(clone.git, record.branch),
  ]);
  await change?.check?.(state);
  const latest = earlier.at(-1);
  const isKnown =
    latest?.note.worktreeId === record.id &&
    isSameState(state, latest) &&
    (occasion.label ?? latest.note.label) === latest.note.label &&
    (!change || state.index === latest.note.index);
  if (isKnown) return { checkpoint: latest, created: false, state };

  const [note] = await allOf([
    describeState(reader, state, occasion),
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

async function describeState(
  reader: Reader,
  state: PresentState,
  { reason, label }: Occasion,
): Promise<CheckpointNote> {
  const { clone, record, git, gitDir } = reader;
  const { head, headBranch, tip, index, stopped, submodules } = state;
  const { branch, runId, target, untrusted } = record;
  const run = { clone, record, branch, warnings: [] };
  const reflog = await readHeadLog(git, gitDir);
  const atHead = await readHistory(run, { git, reflog }, head, state.tree);
  // A rebase may not have reached the baseline yet, so until it ends the branch tells whose work is whose.
  const isRebasing = stopped?.operation === 'rebase' && tip !== null;
  const history = isRebasing ? await readHistory(run, { git, reflog }, tip, tip) : atHead;

  const delivered = record.madeBranch ? undefined : deliveryRecords.read(clone, branch);
  const lostBaseline = (history.baseline === null && record.baseline) || delivered?.lostBaseline;
  const lineage = {
    startCommit: (delivered?.baseCommit === record.baseCommit && delivered.startCommit) || record.startCommit,
    baseCommit: history.recordedBase,
    baseline: history.baseline,
    takenIn: [...new Set([...history.takenIn, ...(isRebasing ? atHead.upstream : [])])],
    baselineMixedIn: Boolean(lostBaseline || delivered?.baselineMixedIn || record.inherited?.baselineMixedIn),
    lostBaseline,
    target,
  };
  const own = [...new Set([...atHead.own, ...history.own].map(({ commit }) => commit))];
  return {
    ...{ version: CHECKPOINT_FORMAT, branch, runId, worktreeId: record.id, recordedBase: record.baseCommit },
    ...{ createdAt: new Date().toISOString(), reason, label: label ?? null },
    ...{ head, headBranch, tip, index, stopped, lineage, untrusted, sandboxed: record.sandboxed ?? false },
    sidecars: await describeSidecars(git, record, own),
    submodules,
  };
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
