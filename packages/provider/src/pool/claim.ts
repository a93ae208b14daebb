import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { allOf, deleteTree, messageOf, replaceRecord, statIfPresent } from '@coppice/core';
import { copyIndex, isAttributesFile, type TreeChange, withoutLazyFetch } from '@coppice/git';
import { listIgnoredPaths, listStaleEntries } from '@coppice/git/loose-checkout';
import type { InPlace } from '../create/check-out.ts';
import type { Request } from '../create/request.ts';
import type { OnFailure } from '../create/rollback.ts';
import { startJanitor } from '../janitor/start.ts';
import type { Run } from '../run/hold.ts';
import { diffToReplay, type Replay } from '../snapshot/baseline.ts';
import { type Conditions, readConditions } from './conditions.ts';
import { type DatedBetween, dateFiles, listJustChanged } from './file-times.ts';
import { SPARE_FORMAT, type SpareRecord } from './records.ts';
import { poolOf } from './recycle.ts';
import { watchPaths } from './scrub.ts';
import { dropSlot, gitInSpare, listSpares, moveSlot, readSpare, readSpareIndex, type Slot } from './shelf.ts';

/** A spare that only this process has. */
export interface Spare {
  slot: Slot;
  record: SpareRecord;
  /** The tracked files that are not there, or have changed. */
  stale: string[];
  dated: DatedBetween;
}

/** A fresh checkout takes about this long for each file, so a scrub is not awaited for longer. */
const WAIT_MS_PER_FILE = 0.06;

/** Takes a spare, checks that nothing has happened to it since its scrub, and dates its files. No failure here fails the create. */
export async function claimSpare(request: Request, run: Run, onFailure: OnFailure): Promise<Spare | undefined> {
  const { clone } = run;
  const conditions = readConditions(request);
  const found = conditions && (await findSpare(request, run, conditions).catch(() => undefined));
  if (!found) return undefined;
  const { slot, record } = found;
  try {
    const { seal } = record;
    if (!seal?.links) throw new Error('an earlier release scrubbed it');
    const git = gitInSpare(slot, record, clone.git);
    const index = readSpareIndex(slot, record);
    const checking = allOf([
      listStaleEntries(git),
      listIgnoredPaths(git, seal.kept),
      listJustChanged(request, run, record.tree, index),
    ]);
    const intact = seal.watched.every(([path, ctime]) => statIfPresent(`${git.cwd}/${path}`)?.ctimeMs === ctime);
    const [stale, ignored, justChanged] = await checking;
    if (!intact) throw new Error('something in it has changed since its scrub');
    // Its caches would seem newer than any source.
    if (seal.kept.length > 0 && seal.watched.some(([, ctime]) => ctime > Date.now() + 1))
      throw new Error('the clock was set back since its scrub');
    if (ignored.length < seal.kept.length) throw new Error('git no longer ignores one of its caches');
    const dated = await dateFiles(slot, index, { stale, justChanged });
    onFailure(() => putBack(slot, record));
    return { slot, record, stale, dated };
  } catch (error) {
    return giveUp(run, slot, error);
  }
}

/** Makes the spare's files and index those of a registered, empty worktree. Returns undefined if it cannot serve. */
export async function moveSpareIn(
  { slot, record, stale, dated }: Spare,
  run: Run,
  gitDir: string,
  replay: Replay,
): Promise<InPlace | undefined> {
  const { path, startCommit } = run.record;
  const { links = [], kept = [], bytes = 0 } = record.seal ?? {};
  const [folder, link] = [join(slot.path, 'tree'), join(path, '.git')];
  let changes: TreeChange[];
  try {
    changes = await diffToReplay(withoutLazyFetch(run.clone.git), record.tree, startCommit, replay);
    // New attributes change how the other files come out, and new ignore rules may expose a kept cache.
    const isRule = (file: string): boolean =>
      isAttributesFile(file) || (kept.length > 0 && /(^|\/)\.gitignore$/.test(file));
    if (changes.some((change) => isRule(change.path))) throw new Error('it was checked out under other rules');
    renameSync(link, join(folder, '.git'));
  } catch (error) {
    return giveUp(run, slot, error);
  }
  renameSync(folder, path);
  copyIndex(join(slot.path, 'index'), join(gitDir, 'index'));
  deleteTree(slot.path);
  run.clone.context.logger.info({ path, differing: changes.length }, 'used a spare');
  return {
    at: stale.length === 0 ? record.tree : undefined,
    changes,
    inherited: { recent: [], kept, bytes, links, dated },
  };
}

async function findSpare(
  { config, options }: Request,
  run: Run,
  { conditions }: Conditions,
): Promise<Pick<Spare, 'slot' | 'record'> | undefined> {
  const pool = poolOf(run.clone);
  const keep = run.record.untrusted ? [] : config.pool.keep;
  for (const start = performance.now(); ; await sleep(2)) {
    const spares = listSpares(pool);
    for (const ready of spares.filter(({ state }) => state === 'ready')) {
      const record = readSpare(ready);
      const caches = record?.seal?.kept.length ? record.keep : [];
      if (run.record.untrusted && caches.length > 0) continue;
      const slot = moveSlot(ready, 'claimed');
      if (slot && record?.conditions === conditions && caches.every((pattern) => keep.includes(pattern)))
        return { slot, record };
      if (slot) giveUp(run, slot, 'it was checked out under other settings');
    }
    // While the pool has room, a fresh checkout is the better choice: it adds a spare, and then one is always ready.
    const coming = spares.filter(({ state }) => state === 'used' || state === 'scrubbing').at(-1);
    if (!coming || spares.length < config.pool.size || options.signal?.aborted) return undefined;
    const patience = (readSpare(coming)?.files ?? Number.POSITIVE_INFINITY) * WAIT_MS_PER_FILE;
    if (performance.now() - start > Math.min(patience, 10_000)) return undefined;
  }
}

/** Dating its files has changed the ctimes that its seal watches. */
function putBack(slot: Slot, { seal, ...record }: SpareRecord): void {
  const tree = join(slot.path, 'tree');
  if (!seal || !statIfPresent(tree)) return;
  const paths = seal.watched.map(([path]) => path);
  const watched = watchPaths(tree, paths);
  replaceRecord(join(slot.path, 'spare.json'), SPARE_FORMAT, { ...record, seal: { ...seal, watched } });
  moveSlot(slot, 'ready');
}

function giveUp({ clone }: Run, slot: Slot, why: unknown): undefined {
  clone.context.logger.debug({ path: slot.path, why: messageOf(why) }, 'dropped a spare');
  dropSlot(slot);
  startJanitor(clone.context.home);
  return undefined;
}
