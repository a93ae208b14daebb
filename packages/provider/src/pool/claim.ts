import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { diffToReplay, type Replay } from '@coppice/capture';
import { allOf, deleteTree, messageOf, type OnFailure, statIfPresent } from '@coppice/core';
import {
  copyIndex,
  isAttributesFile,
  listIgnoredPaths,
  listStaleEntries,
  type TreeChange,
  trustIndex,
  withoutLazyFetch,
} from '@coppice/git';
import type { CreateRequest, Origin, Run, SpareRecord } from '@coppice/store';
import { type Conditions, readConditions } from './conditions.ts';
import { type DatedBetween, dateFiles } from './file-times.ts';
import { listRecentChanges } from './recent-changes.ts';
import { recordCtimes } from './scrub.ts';
import {
  changeState,
  dropSpare,
  gitInSpare,
  listSpares,
  poolOf,
  readSpare,
  readSpareIndex,
  type SpareFolder,
  writeSpare,
} from './spare-folders.ts';
import { deleteInBackground } from './start-janitor.ts';

/** A spare that this process has claimed. */
export interface Spare {
  spareFolder: SpareFolder;
  record: SpareRecord;
  /** The tracked files that are not there, or have changed. */
  changedFiles: string[];
  dated: DatedBetween;
}

/** A fresh checkout takes about this long for each file, so a scrub is not awaited for longer. */
const WAIT_MS_PER_FILE = 0.06;

/** Takes a spare, checks that nothing has happened to it since its scrub, and sets its mtimes. No failure here fails the create. */
export async function claimSpare(request: CreateRequest, run: Run, onFailure: OnFailure): Promise<Spare | undefined> {
  const { clone } = run;
  const conditions = readConditions(request, run.record.path);
  if (!conditions) return undefined;
  const found = await findSpare(request, run, conditions).catch((error: unknown) =>
    clone.context.logger.debug({ why: messageOf(error) }, 'could not search the pool'),
  );
  if (!found) return undefined;
  const { spareFolder, record } = found;
  try {
    const { seal } = record;
    if (!seal?.links) throw new Error('an earlier version scrubbed it');
    const git = gitInSpare(spareFolder, record, clone.git);
    const index = readSpareIndex(spareFolder, record);
    const checking = allOf([
      listStaleEntries(git),
      listIgnoredPaths(git, seal.kept),
      listRecentChanges(request, run, record),
    ]);
    const folders: string[] = [];
    const intact = seal.watched.every(([path, ctime]) => {
      const stats = statIfPresent(`${git.cwd}/${path}`);
      if (stats?.isDirectory()) folders.push(path);
      return stats?.ctimeMs === ctime;
    });
    const [changedFiles, ignored, recent] = await checking;
    if (!intact) throw new Error('something in it has changed since its scrub');
    // Its caches would seem newer than any source.
    if (seal.kept.length > 0 && seal.watched.some(([, ctime]) => ctime > Date.now() + 1))
      throw new Error('the clock was set back since its scrub');
    if (ignored.length < seal.kept.length) throw new Error('git no longer ignores one of its caches');
    const dated = await dateFiles(spareFolder, index, folders, new Set(changedFiles), recent && new Set(recent));
    onFailure(() => putBack(spareFolder, record));
    return { spareFolder, record, changedFiles, dated };
  } catch (error) {
    return dropClaimed(run, spareFolder, error);
  }
}

/** Makes the spare's files and index those of a registered, empty worktree. Returns undefined if it cannot be used. */
export async function moveSpareIn(
  { spareFolder, record, changedFiles, dated }: Spare,
  run: Run,
  gitDir: string,
  replay: Replay,
): Promise<InPlace | undefined> {
  const { path, startCommit } = run.record;
  const { links = [], kept = [], bytes = 0 } = record.seal ?? {};
  const [folder, gitFile] = [join(spareFolder.path, 'tree'), join(path, '.git')];
  let changes: TreeChange[];
  try {
    changes = await diffToReplay(withoutLazyFetch(run.clone.git), record.tree, startCommit, replay);
    // New attributes change how the other files come out, and new ignore rules may expose a kept cache.
    const isRule = (file: string): boolean =>
      isAttributesFile(file) || (kept.length > 0 && /(^|\/)\.gitignore$/.test(file));
    if (changes.some((change) => isRule(change.path))) throw new Error('it was checked out under other rules');
    renameSync(gitFile, join(folder, '.git'));
  } catch (error) {
    return dropClaimed(run, spareFolder, error);
  }
  renameSync(folder, path);
  copyIndex(join(spareFolder.path, 'index'), join(gitDir, 'index'));
  // A checkout follows, which would otherwise reread every file that was dated in this second.
  if (changes.length > 0 || changedFiles.length > 0) trustIndex(join(gitDir, 'index'));
  deleteTree(spareFolder.path);
  run.clone.context.logger.info({ path, differing: changes.length }, 'used a spare');
  return {
    at: changedFiles.length === 0 ? record.tree : undefined,
    changes,
    inherited: { recent: [], kept, bytes, links, dated },
  };
}

async function findSpare(
  { config, options }: CreateRequest,
  run: Run,
  { conditions }: Conditions,
): Promise<Pick<Spare, 'spareFolder' | 'record'> | undefined> {
  const pool = poolOf(run.clone);
  const cachePatterns = run.record.untrusted ? [] : config.pool.keep;
  for (const start = performance.now(); ; await sleep(2)) {
    const spares = listSpares(pool);
    for (const ready of spares.filter(({ state }) => state === 'ready')) {
      const record = readSpare(ready);
      const caches = record?.seal?.kept.length ? record.keep : [];
      if (run.record.untrusted && caches.length > 0) continue;
      const spareFolder = changeState(ready, 'claimed');
      if (
        spareFolder &&
        record?.conditions === conditions &&
        caches.every((pattern) => cachePatterns.includes(pattern))
      )
        return { spareFolder, record };
      if (spareFolder) dropClaimed(run, spareFolder, 'it was checked out under other settings');
    }
    // While the pool has room, a fresh checkout is the better choice: it adds a spare, and then one is always ready.
    const coming = spares.filter(({ state }) => state === 'used' || state === 'scrubbing').at(-1);
    if (!coming || spares.length < config.pool.size || options.signal?.aborted) return undefined;
    const longestWait = (readSpare(coming)?.files ?? Number.POSITIVE_INFINITY) * WAIT_MS_PER_FILE;
    if (performance.now() - start > Math.min(longestWait, 10_000)) return undefined;
  }
}

/** Dating its files has changed the ctimes that its seal watches. */
function putBack(spareFolder: SpareFolder, { seal, ...record }: SpareRecord): void {
  const tree = join(spareFolder.path, 'tree');
  if (!seal || !statIfPresent(tree)) return;
  const paths = seal.watched.map(([path]) => path);
  const watched = recordCtimes(tree, paths);
  writeSpare(spareFolder, { ...record, seal: { ...seal, watched } });
  changeState(spareFolder, 'ready');
}

function dropClaimed({ clone }: Run, spareFolder: SpareFolder, why: unknown): undefined {
  clone.context.logger.debug({ path: spareFolder.path, why: messageOf(why) }, 'dropped a spare');
  dropSpare(spareFolder);
  deleteInBackground(clone.context.home);
  return undefined;
}

/** Files that are in the worktree already. */
export interface InPlace {
  /** The tree-ish that they and the index are exactly at; undefined if some are missing or have changed. */
  at: string | undefined;
  /** How the worktree's first commit differs from that. */
  changes: TreeChange[];
  inherited: Origin['inherited'];
}
