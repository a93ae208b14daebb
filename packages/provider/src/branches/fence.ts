// A published run has one ref on its remote, the fence. Whoever wrote its value holds the run, and each write is a
// compare-and-swap from that value. No value is used twice, so neither a deleted ref nor a reused name can bring an old
// holder back, and no clock is asked.
//   1. The record says what is about to be sent.
//   2. Push, expecting the last value that this clone is known to have written.
//   3. If that fails, read the ref. A value from step 1, of this try or an earlier one, is this clone's own write whose
//      answer was lost. Any other means that the run was taken over.
import { join } from 'node:path';
import { isAncestorIfPresent } from '@coppice/capture';
import { CoppiceError, hasCode, messageOf, printable, randomId, shellWord, syncPaths } from '@coppice/core';
import {
  branchRef,
  type Connection,
  listRemoteRefs,
  type PushFailure,
  pushAtomically,
  readRemoteUrls,
} from '@coppice/git';
import { withShortLock } from '@coppice/lease';
import {
  branchKey,
  type Clone,
  fenceRef,
  fetchBranchIfPresent,
  type PublishedRecord,
  publishedRecords,
  STORED,
  storedFile,
} from '@coppice/store';

/** `branch` is the one whose run another clone holds or has ended. */
export type FenceFailure = PushFailure | { kind: 'lost'; branch: string; after?: PushFailure };
/** A fast-forward that goes with the deletion of fences. */
export type BranchMove = { branch: string; commit: string };

/** A push that was given up on may arrive between a look and the next try. */
const MOST_TRIES = 4;

/** Covers the record and the push, so that a clone has one of them under way for a branch. */
export function withFenceLock<T>(
  { store }: Clone,
  branch: string,
  signal: AbortSignal | undefined,
  step: () => Promise<T>,
): Promise<T> {
  // A push that stalls ends by itself.
  const request = { runId: randomId(), purpose: 'pushing a run', waitMs: 30 * 60_000, signal };
  return withShortLock(join(store, 'locks', `fence-${branchKey(branch)}`), request, step);
}

/** Synced, because a clone that forgot its record in a power cut would push past the fence. */
export async function saveFence(clone: Clone, record: PublishedRecord): Promise<void> {
  publishedRecords.write(clone, record);
  await syncPaths(clone.commonDir, [storedFile(STORED.published, clone.store, branchKey(record.branch))]);
}

export function isOwnValue({ commit, sent }: PublishedRecord, value: string | null): boolean {
  return value === commit || (value !== null && sent.includes(value));
}

/** For a clone that has seen its loss. Whatever became of its unanswered pushes, an absent fence is not its doing. */
export async function saveLoss(clone: Clone, record: PublishedRecord): Promise<void> {
  await saveFence(clone, { ...record, commit: record.commit ?? record.sent.at(-1) ?? null, endings: [], lost: true });
}

/** Steps 2 and 3 for a new value. */
export async function moveFence(
  remote: Connection,
  record: PublishedRecord,
  to: string,
): Promise<FenceFailure | undefined> {
  const { branch } = record;
  for (let [from, tries] = [record.commit, 1]; ; tries++) {
    const failure = await pushAtomically(remote, [{ ref: fenceRef(branch), from, to }], { runsHook: true });
    const now = failure && (await lookAfter(failure, remote, [branch]))?.[0];
    if (!failure || now === to) return undefined;
    if (now === undefined || now === from || tries === MOST_TRIES) return failure;
    if (!isOwnValue(record, now)) return { kind: 'lost', branch, after: failure };
    from = now;
  }
}

/**
 * Deletes the fences of `branches` in one push with `move`, and then their records. They must have one remote, and the
 * caller their locks. It looks first, so that a remote which is away leaves no doubt about whether a deletion arrived.
 */
export async function removeFences(
  clone: Clone,
  remote: Connection,
  branches: readonly string[],
  move?: BranchMove,
): Promise<FenceFailure | undefined> {
  const records = branches.flatMap((branch) => publishedRecords.read(clone, branch) ?? []);
  const names = records.map(({ branch }) => branch);
  let failure: PushFailure | undefined;
  for (let tries = 0; ; tries++) {
    const values = await readFences(remote, names).catch(describeUnreachable);
    if (!Array.isArray(values)) return failure ?? values;
    const held = records.filter((_, at) => values[at] !== null);
    // A push that failed and left the fences in place has not arrived.
    for (const record of failure ? held : []) publishedRecords.write(clone, record);
    for (const [at, record] of records.entries()) {
      const isInDoubt = failure && !failure.isRefusal;
      const known = isInDoubt ? { ...record, endings: [...record.endings, move ?? null] } : record;
      if (await isStillOurs(clone, remote, known, values[at] ?? null)) continue;
      await saveLoss(clone, record);
      return { kind: 'lost', branch: record.branch };
    }
    if (failure && held.length > 0 && (failure.kind !== 'stale' || tries === MOST_TRIES)) return failure;
    if (held.length === 0) for (const branch of names) publishedRecords.remove(clone, branch);
    if (held.length === 0 && !move) return undefined;

    for (const record of held) await saveFence(clone, { ...record, endings: [...record.endings, move ?? null] });
    const deletions = names.flatMap((branch, at) =>
      values[at] ? { ref: fenceRef(branch), from: values[at], to: null } : [],
    );
    const moves = move ? [{ ref: branchRef(move.branch), to: move.commit }] : [];
    failure = await pushAtomically(remote, [...moves, ...deletions], { runsHook: move !== undefined });
    if (!failure) for (const branch of names) publishedRecords.remove(clone, branch);
    if (!failure || failure.kind === 'silent' || held.length === 0) return failure;
  }
}

/** Whether the fence has a value of this clone's, or is absent through no other clone's doing. */
export async function isStillOurs(
  clone: Clone,
  remote: Connection,
  record: PublishedRecord,
  value: string | null,
): Promise<boolean> {
  if (isOwnValue(record, value)) return true;
  for (const ending of value === null ? record.endings : []) {
    if (!ending) return true;
    const tip = await readRemoteBranch(remote, ending.branch);
    // Someone may have pushed on top of it since.
    if (tip && tip !== ending.commit)
      await fetchBranchIfPresent({ ...remote, clone, onProgress: undefined }, ending.branch);
    if (tip && (await isAncestorIfPresent(clone.git, ending.commit, tip))) return true;
  }
  return false;
}

/** The value of each branch's fence; null if it has none. */
export async function readFences(remote: Connection, branches: readonly string[]): Promise<(string | null)[]> {
  if (branches.length === 0) return [];
  const { refs } = await listRemoteRefs(await forReading(remote), branches.map(fenceRef));
  return branches.map((branch) => refs.get(fenceRef(branch)) ?? null);
}

export async function readRemoteBranch(remote: Connection, branch: string): Promise<string | undefined> {
  return (await listRemoteRefs(await forReading(remote), [branchRef(branch)])).refs.get(branchRef(branch));
}

/** A fence is read where it is written, also if fetches go elsewhere. */
export async function forReading<T extends Connection>(remote: T): Promise<T> {
  const { fetch, push } = await readRemoteUrls(remote);
  if (push.length > 1) {
    const message = `${printable(remote.remote)} pushes to several URLs, which could each have another holder of a run.`;
    throw new CoppiceError('NO_REMOTE', message, { hint: 'Add a remote that has only one of them, and name that.' });
  }
  return push[0] === undefined || push[0] === fetch ? remote : { ...remote, remote: push[0] };
}

/** Undefined if the remote cannot be asked. */
export async function lookAfter(
  failure: PushFailure,
  remote: Connection,
  branches: readonly string[],
): Promise<(string | null)[] | undefined> {
  const values = failure.kind === 'silent' ? undefined : await readFences(remote, branches).catch(describeUnreachable);
  return Array.isArray(values) ? values : undefined;
}

export function describeUnreachable(error: unknown): PushFailure {
  if (!hasCode(error, 'GIT_FAILED', 'FETCH_FAILED')) throw error;
  return { kind: hasCode(error, 'GIT_FAILED') ? 'other' : 'silent', said: messageOf(error) };
}

export function describeLost(branch: string, remote: string): string {
  return `The run on ${printable(branch)} was taken over or ended on ${printable(remote)}`;
}

export function takeOverCommand(branch: string, remote: string): string {
  return `\`coppice create --branch ${printable(shellWord(branch))} --take-over ${printable(shellWord(remote))}\``;
}

/** For a run whose work is safe in this clone. `remote` in the error tells it from the loss of a local lease. */
export function fencedOff(
  branch: string,
  remote: string,
  facts: Pick<CoppiceError, 'commit' | 'baseCommit' | 'baseline' | 'warnings'> = {},
): CoppiceError {
  const name = printable(shellWord(branch));
  const message = `${describeLost(branch, remote)}, so nothing was pushed. Its work here stays in this clone.`;
  const hint = `\`coppice diff ${name}\` shows that work. ${takeOverCommand(branch, remote)} saves it and takes the run back, if that has not ended.`;
  return new CoppiceError('LEASE_LOST', message, { ...facts, hint, branch, remote });
}
