// The two ways to read a worktree for a checkpoint: beside its run, or as its holder, who goes on to change the files.
import { CoppiceError, printable, shellWord } from '@coppice/core';
import { type Found, type WorktreeRecord, worktreeRecords } from '@coppice/store';
import { findIgnoredThere } from './ignored-there.ts';
import { type PresentState, type Reader, readPresentState } from './present.ts';

/** For a caller that goes on to change the files, and so needs a full reading and its private indexes. */
export interface BeforeChange {
  scratch: string;
  leftOut: readonly string[];
  /** The tree that the files will have. What it ignores is left out too, and so stays. */
  goal?(state: PresentState): string;
  /** May refuse the change, and then no checkpoint is made. */
  check?(state: PresentState): Promise<void>;
}

interface Reading {
  /** With the record that `state` was read by. */
  reader: Reader;
  state: PresentState;
}

export async function readBeforeChange(reader: Reader, { leftOut, goal, check }: BeforeChange): Promise<Reading> {
  const first = await readPresentState(reader, leftOut);
  const staying = goal ? await findIgnoredThere(reader, first.tree, goal(first)) : [];
  const state = staying.length > 0 ? await readPresentState(reader, [...leftOut, ...staying]) : first;
  await check?.(state);
  return { reader, state };
}

/**
 * The run may meanwhile end, be synced or get a sidecar. The record says so before any file changes, so a reading
 * counts only if the record is the same before and after it.
 */
export async function readWithoutLease(given: Reader): Promise<Reading> {
  for (let record = readSettledRecord(given); ; ) {
    const reader = { ...given, record };
    const state = await readPresentState(reader);
    record = readSettledRecord(given);
    if (describesSameWork(record, reader.record)) return { reader, state };
  }
}

/** The record as it is now. Refuses a worktree whose files are not the run's work as the record describes it. */
export function readSettledRecord({ clone, record: { id, branch, path } }: Found): WorktreeRecord {
  const record = worktreeRecords.read(clone, branch);
  const [name, word] = [printable(branch), printable(shellWord(branch))];
  if (record?.id !== id || record.phase === 'removing') {
    const hint = `Its run has just ended. \`coppice status\` shows what became of ${name}.`;
    throw new CoppiceError('WORKTREE_MISSING', `The worktree for ${name} is gone.`, { hint, branch, path });
  }
  if (!record.syncing && !record.restoring) return record;
  const command = record.syncing ? 'sync' : 'restore';
  throw new CoppiceError('WORKTREE_HELD', `The files of ${name} are in the middle of a ${command}.`, {
    hint: `Try again once that has ended. If it was cut off, run \`coppice ${command} ${word}\` again.`,
    branch,
    path,
  });
}

/** Whether the two agree on what is a sidecar and whose work is whose. */
function describesSameWork(one: WorktreeRecord, other: WorktreeRecord): boolean {
  const describe = ({ sidecars, blocks, initialCommit, baseCommit, inherited }: WorktreeRecord): string =>
    JSON.stringify([
      sidecars.map(({ path }) => path).sort(),
      blocks.map(({ path }) => path).sort(),
      initialCommit,
      baseCommit,
      inherited,
    ]);
  return describe(one) === describe(other);
}
