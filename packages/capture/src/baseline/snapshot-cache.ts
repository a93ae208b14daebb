// Many runs start from one checkout in a row, so the last snapshot is stored and used again while it still holds.
//   1. Read it. It applies only to the same checkout and settings, and as a whole only at the same HEAD and for an hour.
//   2. Compare the stamps of the index and of each changed file. This takes no process, so it comes first.
//   3. If they match, commit the snapshot again while `git status` looks for other changes (baseline.ts).
//   4. If anything differs, update the snapshot from that same status (update-snapshot.ts), or else take a new one.
//   5. Store the result. A file changed in the clock's last tick gets no stamp, since another edit could leave the same one.
// The cache only saves time: when it cannot be read or written, that is logged and the create goes on.
import { digest, isInside, messageOf, readRecord, removeFile, writeRecord } from '@coppice/core';
import type { Git, TreeChange } from '@coppice/git';
import { type CachedSnapshot, type Clone, type CreateRequest, STORED, storedFile } from '@coppice/store';
import { describeConversions } from './source-rules.ts';
import { type SourceScan, scanSource } from './source-status.ts';
import { type Stamp, stamperFor, stampIndex } from './stamps.ts';

/** The cached snapshot, compared with the source as it is now. */
export interface CacheCheck {
  cached: CachedSnapshot;
  startedAt: number;
  /** Whether it was taken at this HEAD, and its objects can be expected to be there. */
  isCurrent: boolean;
  /** The cached changes whose files are still the same. */
  unchanged: TreeChange[];
  /** Whether it is current, that is all of them, and the index is the same too. */
  stampsMatch: boolean;
  /** Undefined if git fails. */
  scan: Promise<SourceScan | undefined>;
}

/** No ref reaches its objects, so it must not outlive git's grace period for such objects. */
const LONGEST_USE_MS = 3_600_000;

/** Step 1. */
export function readCachedSnapshot(request: CreateRequest): CachedSnapshot | undefined {
  try {
    const cached = readRecord(cacheFile(request), STORED.snapshotCache);
    return cached?.basis === cacheKey(request) ? cached : undefined;
  } catch (error) {
    return logFailure(request.source.git, error);
  }
}

/** Step 2, which also starts `git status`. `index` is the stamp of the source's index. */
export function startCacheCheck(request: CreateRequest, cached: CachedSnapshot, index: string): CacheCheck | undefined {
  const { source, head } = request;
  const { git } = source;
  try {
    const startedAt = Date.now();
    const isFresh = Math.abs(startedAt - cached.takenAt) <= LONGEST_USE_MS;
    const unchanged = isFresh ? listUnchanged(cached, git.cwd) : [];
    const scan = scanSource(request).catch((error: unknown) => logFailure(git, error));
    const isCurrent = isFresh && cached.head === head;
    const stampsMatch = isCurrent && cached.index === index && unchanged.length === cached.changes.length;
    return { cached, startedAt, isCurrent, unchanged, stampsMatch, scan };
  } catch (error) {
    return logFailure(git, error);
  }
}

/** The changes of the clone's last snapshot that the checkout at `top` is known to have still. Reads no file. */
export function listKnownChanges({ store, git }: Clone, top: string): TreeChange[] {
  try {
    const cached = readRecord(storedFile(STORED.snapshotCache, store), STORED.snapshotCache);
    return cached ? listUnchanged(cached, top) : [];
  } catch (error) {
    return logFailure(git, error) ?? [];
  }
}

function listUnchanged({ changes, stamps }: CachedSnapshot, top: string): TreeChange[] {
  const stampOf = stamperFor(top);
  return changes.filter(({ path }, at) => stamps[at] === stampOf(path).text);
}

/** Whether git finds no change and no untracked file beyond those in the cached snapshot. */
export async function statusMatches({ head }: CreateRequest, { cached, scan }: CacheCheck): Promise<boolean> {
  const now = (await scan)?.status;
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
      head: request.head,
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
  const { source, config } = request;
  const { home } = source.clone.context;
  // A home inside the source is left out of the snapshot.
  const rules = [config.replay, config.sidecars, isInside(source.git.cwd, home) && home, describeConversions(request)];
  return digest([source.gitDir, source.top, rules]);
}

function cacheFile({ source }: CreateRequest): string {
  return storedFile(STORED.snapshotCache, source.clone.store);
}
