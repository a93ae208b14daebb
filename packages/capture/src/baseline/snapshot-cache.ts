// Many runs start from one checkout in a row, so the last snapshot is stored and used again while it still holds.
//   1. Read it. It applies only to the same checkout, HEAD and settings, and only for an hour.
//   2. Compare the stamps of the index and of each changed file. This takes no process, so it comes first.
//   3. If they match, commit the snapshot again while `git status` looks for other changes (baseline.ts).
//   4. If anything differs, update the snapshot from that same status (snapshot.ts), or else take a new one.
//   5. Store the result. A file changed in the clock's last tick gets no stamp, since another edit could leave the same one.
// The cache only saves time: when it cannot be read or written, that is logged and the create goes on.
import { digest, messageOf, readRecord, removeFile, shareReads, writeRecord } from '@coppice/core';
import { type Git, readStatus, type Status, type TreeChange } from '@coppice/git';
import { type CachedSnapshot, type CreateRequest, STORED, storedFile } from '@coppice/store';
import { describeConversions } from './source-rules.ts';
import { type Stamp, stamperFor, stampIndex } from './stamps.ts';

/** The cached snapshot, compared with the source as it is now. */
export interface CacheCheck {
  cached: CachedSnapshot;
  startedAt: number;
  /** The stamp of the index, from before `status` began. */
  index: string;
  /** The cached changes whose files are still the same. */
  unchanged: TreeChange[];
  /** Whether that is all of them, and the index is the same too. */
  stampsMatch: boolean;
  /** Undefined if git fails. */
  status: Promise<Status | undefined>;
}

/** No ref reaches its objects, so it must not outlive git's grace period for such objects. */
const LONGEST_USE_MS = 3_600_000;

/** Creates that one process starts at once would otherwise each scan the same source. */
const shareStatus = shareReads<Status>();

/** Step 1. */
export function readCachedSnapshot(request: CreateRequest): CachedSnapshot | undefined {
  try {
    const cached = readRecord(cacheFile(request), STORED.snapshotCache);
    const isFresh = cached && Math.abs(Date.now() - cached.takenAt) <= LONGEST_USE_MS;
    return isFresh && cached.basis === cacheKey(request) ? cached : undefined;
  } catch (error) {
    return logFailure(request.source.git, error);
  }
}

/** Step 2, which also starts `git status`. `index` is the stamp of the source's index. */
export function startCacheCheck(git: Git, cached: CachedSnapshot, index: string): CacheCheck | undefined {
  try {
    const startedAt = Date.now();
    const stampOf = stamperFor(git.cwd);
    const unchanged = cached.changes.filter(({ path }, at) => cached.stamps[at] === stampOf(path).text);
    const status = shareStatus(cached.basis, () => readStatus(git)).catch((error: unknown) => logFailure(git, error));
    const stampsMatch = cached.index === index && unchanged.length === cached.changes.length;
    return { cached, startedAt, index, unchanged, stampsMatch, status };
  } catch (error) {
    return logFailure(git, error);
  }
}

/** Whether git finds no change and no untracked file beyond those in the cached snapshot. */
export async function statusMatches({ head }: CreateRequest, { cached, status }: CacheCheck): Promise<boolean> {
  const now = await status;
  if (now?.head !== head || now.complained) return false;
  const known = new Set(cached.changes.map(({ path }) => path));
  const isKnown = [...now.modified, ...now.deleted, ...now.staged].every((path) => known.has(path));
  return isKnown && digest(now.untracked.toSorted()) === cached.untracked;
}

/** Step 5. */
export function cacheSnapshot(
  request: CreateRequest,
  snapshot: Omit<CachedSnapshot, 'basis' | 'index' | 'stamps' | 'untracked'>,
  untracked: readonly string[],
): void {
  const { git, gitDir } = request.source;
  try {
    const stampOf = stamperFor(git.cwd);
    const ifSettled = ({ text, isPresent, settledAt }: Stamp, shouldBePresent: boolean): string | null =>
      isPresent === shouldBePresent && settledAt < snapshot.takenAt ? text : null;
    writeRecord(cacheFile(request), STORED.snapshotCache, {
      ...snapshot,
      basis: cacheKey(request),
      index: ifSettled(stampIndex(gitDir), true),
      stamps: snapshot.changes.map((change) => ifSettled(stampOf(change.path), change.status !== 'deleted')),
      untracked: digest(untracked.toSorted()),
    });
  } catch (error) {
    logFailure(git, error);
  }
}

export function forgetSnapshot(request: CreateRequest): void {
  removeFile(cacheFile(request));
}

export function logFailure({ logger }: Git, error: unknown): undefined {
  logger.debug({ error: messageOf(error) }, 'the snapshot cache is not used');
}

function cacheKey(request: CreateRequest): string {
  const { source, head, config } = request;
  const rules = [config.replay, config.sidecars, source.clone.context.home, describeConversions(request)];
  return digest([source.gitDir, source.top, head, rules]);
}

function cacheFile({ source }: CreateRequest): string {
  return storedFile(STORED.snapshotCache, source.clone.store);
}
