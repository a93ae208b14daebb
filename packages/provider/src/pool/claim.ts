import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { allOf, deleteTree, messageOf, statIfPresent } from '@coppice/core';
import { copyIndex, isAttributesFile, type TreeChange, withoutLazyFetch } from '@coppice/git';
import { listIgnoredPaths, listStaleEntries } from '@coppice/git/loose-checkout';
import type { InPlace } from '../create/check-out.ts';
import type { Request } from '../create/request.ts';
import type { OnFailure } from '../create/rollback.ts';
import { startJanitor } from '../janitor/start.ts';
import type { Run } from '../run/hold.ts';
import { diffToReplay, type Replay } from '../snapshot/baseline.ts';
import { type Conditions, readConditions } from './conditions.ts';
import type { SpareRecord } from './records.ts';
import { poolOf } from './recycle.ts';
import { dropSlot, gitInSpare, listSpares, moveSlot, readSpare, type Slot } from './shelf.ts';

/** A spare that only this process has. */
export interface Spare {
  slot: Slot;
  record: SpareRecord;
  /** The tracked files that are not there, or have changed. */
  stale: string[];
}

/** A fresh checkout takes about this long for each file, so a scrub is not awaited for longer. */
const WAIT_MS_PER_FILE = 0.06;
/** Safely more than the second by which git rounds a ctime. */
const RECENT_MS = 3000;

/** Takes a spare and checks that nothing has happened to it since its scrub. No failure here fails the create. */
export async function claimSpare(request: Request, run: Run, onFailure: OnFailure): Promise<Spare | undefined> {
  const { clone } = run;
  const conditions = readConditions(request);
  const found = conditions && (await findSpare(request, run, conditions).catch(() => undefined));
  if (!found) return undefined;
  const { slot, record } = found;
  try {
    const git = gitInSpare(slot, record, clone.git);
    const caches = record.seal?.kept ?? [];
    const checking = allOf([listStaleEntries(git), listIgnoredPaths(git, caches)]);
    const intact = record.seal?.watched.every(
      ([path, ctime]) => statIfPresent(`${slot.path}/tree/${path}`)?.ctimeMs === ctime,
    );
    const [stale, ignored] = await checking;
    if (!intact) throw new Error('something in it has changed since its scrub');
    if (ignored.length < caches.length) throw new Error('git no longer ignores one of its caches');
    onFailure(() => moveSlot(slot, 'ready'));
    return { slot, record, stale };
  } catch (error) {
    return giveUp(run, slot, error);
  }
}

/** Makes the spare's files and index those of a registered, empty worktree. Returns undefined if it cannot serve. */
export async function moveSpareIn(
  { slot, record, stale }: Spare,
  run: Run,
  gitDir: string,
  replay: Replay,
): Promise<InPlace | undefined> {
  const { path, startCommit } = run.record;
  const { watched = [], kept = [], bytes = 0 } = record.seal ?? {};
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
  const recent = watched.filter(([, ctime]) => ctime > Date.now() - RECENT_MS).map(([file]) => file);
  return {
    at: stale.length === 0 ? record.tree : undefined,
    changes,
    inherited: { recent: [...recent, ...stale, ...changes.map((change) => change.path)], kept, bytes },
  };
}

async function findSpare(
  { config, options }: Request,
  run: Run,
  { conditions }: Conditions,
): Promise<Omit<Spare, 'stale'> | undefined> {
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

function giveUp({ clone }: Run, slot: Slot, why: unknown): undefined {
  clone.context.logger.debug({ path: slot.path, why: messageOf(why) }, 'dropped a spare');
  dropSlot(slot);
  startJanitor(clone.context.home);
  return undefined;
}
