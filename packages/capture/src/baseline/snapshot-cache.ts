// Many runs start from one checkout in a row. The last snapshot is reused for as long as it provably still holds.

import { join } from 'node:path';
import { digest, messageOf, readRecord, removeFile, shareLooks, writeRecord } from '@coppice/core';
import { type Git, readStatus, type Status, type TreeChange } from '@coppice/git';
import { type CachedSnapshot, type CreateRequest, SNAPSHOT_CACHE_FORMAT } from '@coppice/store';
import { describeConversions } from './conversions.ts';
import { type Stamp, stamperFor, stampIndex } from './stamps.ts';

/** The last snapshot, beside what the source is like now. */
export interface Recalled {
  memo: CachedSnapshot;
  recalledAt: number;
  /** The stamp of the index, from before `status` began. */
  index: string;
  /** The memo's changes whose files are still the same. */
  unchanged: TreeChange[];
  /** Undefined if git fails. */
  status: Promise<Status | undefined>;
}

/** Its objects are reachable from no ref, so it must not outlive git's grace for such objects. */
const LONGEST_USE_MS = 3_600_000;

/** Creates that one process starts at once would otherwise each scan the same source. */
const shareStatus = shareLooks<Status>();

/** Undefined if there is no snapshot of this checkout at this HEAD, under these settings. */
export function readSnapshot(request: CreateRequest): CachedSnapshot | undefined {
  try {
    const memo = readRecord(cacheFile(request), SNAPSHOT_CACHE_FORMAT);
    const applies = memo?.basis === describeBasis(request) && Math.abs(Date.now() - memo.takenAt) <= LONGEST_USE_MS;
    return applies ? memo : undefined;
  } catch {
    return undefined;
  }
}

/** Begins to compare it with the source, whose index has the stamp `index`. Undefined if a file cannot be stamped. */
export function recallSnapshot(git: Git, memo: CachedSnapshot, index: string): Recalled | undefined {
  try {
    const recalledAt = Date.now();
    const stampOf = stamperFor(git.cwd);
    const unchanged = memo.changes.filter(({ path }, at) => memo.stamps[at] === stampOf(path).text);
    const status = shareStatus(memo.basis, () => readStatus(git)).catch(() => undefined);
    return { memo, recalledAt, index, unchanged, status };
  } catch {
    return undefined;
  }
}

/** As far as stat data tell. `stillHolds` checks the rest. */
export function seemsToHold({ memo, index, unchanged }: Recalled): boolean {
  return memo.index === index && unchanged.length === memo.changes.length;
}

/** Whether git finds no change and no untracked file beyond those that the memo knows. */
export async function stillHolds({ head }: CreateRequest, { memo, status }: Recalled): Promise<boolean> {
  const now = await status;
  if (now?.head !== head || now.complained) return false;
  const known = new Set(memo.changes.map(({ path }) => path));
  const isKnown = [...now.modified, ...now.deleted, ...now.staged].every((path) => known.has(path));
  return isKnown && digestPaths(now.untracked) === memo.untracked;
}

export function rememberSnapshot(
  request: CreateRequest,
  top: string,
  memo: Omit<CachedSnapshot, 'basis' | 'index' | 'stamps' | 'untracked'>,
  untracked: readonly string[],
): void {
  const { source } = request;
  try {
    const stampOf = stamperFor(top);
    const proofOf = ({ text, isPresent, settledAt }: Stamp, belongs: boolean): string | null =>
      isPresent === belongs && settledAt < memo.takenAt ? text : null;
    writeRecord(cacheFile(request), SNAPSHOT_CACHE_FORMAT, {
      ...memo,
      basis: describeBasis(request),
      index: proofOf(stampIndex(source.gitDir), true),
      stamps: memo.changes.map((change) => proofOf(stampOf(change.path), change.status !== 'deleted')),
      untracked: digestPaths(untracked),
    });
  } catch (error) {
    source.git.logger.debug({ error: messageOf(error) }, 'could not remember the snapshot');
  }
}

export function forgetSnapshot(request: CreateRequest): void {
  removeFile(cacheFile(request));
}

function describeBasis(request: CreateRequest): string {
  const { source, head, config } = request;
  const rules = [config.replay, config.sidecars, source.clone.context.home, describeConversions(request)];
  return digest([source.gitDir, source.top, head, rules]);
}

function digestPaths(paths: readonly string[]): string {
  return digest(paths.toSorted());
}

function cacheFile({ source }: CreateRequest): string {
  return join(source.clone.store, 'snapshot.json');
}
