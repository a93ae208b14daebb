// Many runs start from one checkout in a row. The last snapshot is reused for as long as it provably still holds.
import { join } from 'node:path';
import { messageOf, type RecordFormat, readRecord, shareLooks, statIfPresent, writeRecord } from '@coppice/core';
import { type Git, readStatus, type Status } from '@coppice/git';
import * as z from 'zod/mini';
import type { Request } from '../create/request.ts';
import { describeConversions, digest } from '../pool/conditions.ts';

const text = z.string();
const status = z.enum(['added', 'modified', 'deleted']);

const schema = z.object({
  takenAt: z.number(),
  /** A digest of HEAD, the index, the settings and the stat data of each changed file. */
  state: text,
  /** A digest of the untracked paths. */
  untracked: text,
  tree: text,
  changes: z.array(z.object({ path: text, status, oldMode: text, oldOid: text, mode: text, oid: text })),
  untrackedCount: z.int(),
  warnings: z.array(text),
});

export type Memo = z.infer<typeof schema>;

export const MEMO_FORMAT: RecordFormat<Memo> = { version: 1, schema };

/** Its objects are reachable from no ref, so it must not outlive git's grace for such objects. */
const LONGEST_USE_MS = 3_600_000;

/** Creates that one process starts at once would otherwise each scan the same source. */
const shareStatus = shareLooks<Status>();

/** The memo, if nothing that it depends on has changed as far as stat data tell. `stillHolds` checks the rest. */
export function recallSnapshot(request: Request, top: string): Memo | undefined {
  try {
    const memo = readRecord(memoFile(request), MEMO_FORMAT);
    if (!memo || Math.abs(Date.now() - memo.takenAt) > LONGEST_USE_MS) return undefined;
    return memo.state === describeState(request, top, memo.changes).state ? memo : undefined;
  } catch {
    return undefined;
  }
}

/** Whether git finds no change and no untracked file beyond those that the memo knows. */
export async function stillHolds({ head }: Request, git: Git, memo: Memo): Promise<boolean> {
  const now = await shareStatus(memo.state, () => readStatus(git));
  const known = new Set(memo.changes.map(({ path }) => path));
  const isKnown = [...now.modified, ...now.deleted, ...now.staged].every((path) => known.has(path));
  return now.head === head && isKnown && !now.complained && digestPaths(now.untracked) === memo.untracked;
}

/** `takenAt` is when the snapshot began. */
export function rememberSnapshot(
  request: Request,
  top: string,
  memo: Omit<Memo, 'state' | 'untracked'>,
  untracked: readonly string[],
): void {
  try {
    const { state, newest, consistent } = describeState(request, top, memo.changes);
    // What changed just before the snapshot could change again within the same tick of the file system's clock.
    const tickMs = newest % 1000 === 0 ? 2000 : 50;
    if (!consistent || newest + tickMs >= memo.takenAt) return;
    writeRecord(memoFile(request), MEMO_FORMAT, { ...memo, state, untracked: digestPaths(untracked) });
  } catch (error) {
    request.source.git.logger.debug({ error: messageOf(error) }, 'could not remember the snapshot');
  }
}

function describeState(
  request: Request,
  top: string,
  changes: Memo['changes'],
): { state: string; newest: number; consistent: boolean } {
  const { source, head, config } = request;
  const index = statIfPresent(join(source.gitDir, 'index'));
  const files = changes.map(({ path }) => statIfPresent(join(top, path)));
  const stamps = [index, ...files].map(
    (stats) => stats && [stats.ino, stats.size, stats.mode, stats.mtimeMs, stats.ctimeMs],
  );
  const rules = [config.replay, config.sidecars, source.clone.context.home, describeConversions(request)];
  return {
    state: digest([source.gitDir, top, head, rules, stamps]),
    newest: files.reduce((time, stats) => Math.max(time, stats?.ctimeMs ?? 0), index?.ctimeMs ?? Date.now()),
    consistent: changes.every((change, at) => (change.status === 'deleted') === (files[at] === undefined)),
  };
}

function digestPaths(paths: readonly string[]): string {
  return digest(paths.toSorted());
}

function memoFile({ source }: Request): string {
  return join(source.clone.store, 'snapshot.json');
}
