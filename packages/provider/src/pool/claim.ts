import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { diffToReplay, type Replay } from '@coppice/capture';
import { allOf, deleteTree, messageOf, type OnFailure, statIfPresent } from '@coppice/core';
import {
  type IndexFile,
  isAttributesFile,
  listIgnoredPaths,
  listStaleEntries,
  type TreeChange,
  trustIndex,
  withoutLazyFetch,
} from '@coppice/git';
import type { CreateRequest, Origin, Run, SpareRecord } from '@coppice/store';
import { expectFiles } from './bulk/bulk.ts';
import { type Conditions, readConditions } from './conditions.ts';
import { FileDater } from './file-times.ts';
import { takeDependencies } from './installs/spare.ts';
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
import { datesAllFiles, listTouchedElsewhere, listTouchedInSource } from './touched-files.ts';

/** A spare that this process has claimed. */
export interface Spare {
  spareFolder: SpareFolder;
  record: SpareRecord;
  /** The tracked files that are not there, or have changed. */
  changedFiles: string[];
  dater: FileDater;
  /** The files that other checkouts may have built with other content. Undefined once all have been dated. */
  touched: string[] | undefined;
}

/** A fresh checkout takes about this long for each file, so a scrub is not awaited for longer. */
const WAIT_MS_PER_FILE = 0.06;

/** Takes a spare, and checks that nothing has happened to it since its scrub. No failure here fails the create. */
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
    const checking = allOf([
      listStaleEntries(git),
      listIgnoredPaths(git, seal.kept),
      listTouchedElsewhere(request, run, record),
    ]);
    if (datesAllFiles(request, record)) expectFiles(record.files);
    // The gits of the other steps are started first.
    const reading = setImmediate().then(() => readSeal(spareFolder, record));
    const [[changedFiles, ignored, touched], { index, folders }] = await allOf([checking, reading]);
    // Its caches would seem newer than any source.
    if (seal.kept.length > 0 && seal.watched.some(([, ctime]) => ctime > Date.now() + 1))
      throw new Error('the clock was set back since its scrub');
    if (ignored.length < seal.kept.length) throw new Error('git no longer ignores one of its caches');
    const dater = new FileDater(git.cwd, index, folders, changedFiles);
    if (!touched) await dater.dateAll('now');
    else if (datesAllFiles(request, record)) await dater.dateAll('last second');
    onFailure(() => putBack(spareFolder, record, dater));
    return { spareFolder, record, changedFiles, dater, touched };
  } catch (error) {
    return dropClaimed(run, spareFolder, error);
  }
}

/** Makes the spare's files and index those of a registered, empty worktree. Returns undefined if it cannot be used. */
export async function moveSpareIn(
  { spareFolder, record, changedFiles, dater, touched }: Spare,
  request: CreateRequest,
  run: Run,
  { gitDir, replay }: { gitDir: string; replay: Replay },
): Promise<InPlace | undefined> {
  const { id, path, startCommit, createdAt } = run.record;
  const { links = [], kept = [], bytes = 0 } = record.seal ?? {};
  const [folder, gitFile] = [join(spareFolder.path, 'tree'), join(path, '.git')];
  let changes: TreeChange[];
  try {
    const [differing, inSource] = await allOf([
      diffToReplay(withoutLazyFetch(run.clone.git), record.tree, startCommit, replay),
      touched && listTouchedInSource(request, run, record, replay),
    ]);
    changes = differing;
    // New attributes change how the other files come out, and new ignore rules may expose a kept cache.
    const isRule = (file: string): boolean =>
      isAttributesFile(file) || (kept.length > 0 && /(^|\/)\.gitignore$/.test(file));
    if (changes.some((change) => isRule(change.path))) throw new Error('it was checked out under other rules');
    if (touched) await (inSource ? dater.date([...touched, ...inSource]) : dater.dateAll('now'));
    renameSync(gitFile, join(folder, '.git'));
  } catch (error) {
    return dropClaimed(run, spareFolder, error);
  }
  renameSync(folder, path);
  const dating = { ...dater.finish(join(gitDir, 'index')), aheadOfBuildsAt: Date.parse(createdAt), worktreeId: id };
  // A checkout follows, which would otherwise reread every file that was dated in this second.
  if (changes.length > 0 || changedFiles.length > 0) trustIndex(join(gitDir, 'index'));
  takeDependencies(spareFolder, run);
  deleteTree(spareFolder.path);
  run.clone.context.logger.info({ path, differing: changes.length }, 'used a spare');
  return {
    at: changedFiles.length === 0 ? record.tree : undefined,
    changes,
    inherited: { recent: [], kept, bytes, links, ...dating },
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

/** Throws if something has changed that git would not notice. */
function readSeal(spareFolder: SpareFolder, record: SpareRecord): { index: IndexFile; folders: Map<string, number> } {
  const folders = new Map<string, number>();
  for (const [path, ctime] of record.seal?.watched ?? []) {
    const stats = statIfPresent(`${spareFolder.path}/tree/${path}`);
    if (stats?.ctimeMs !== ctime) throw new Error('something in it has changed since its scrub');
    if (stats.isDirectory()) folders.set(path, ctime);
  }
  return { index: readSpareIndex(spareFolder, record), folders };
}

/** Dating its files has changed the ctimes that its seal watches. */
function putBack(spareFolder: SpareFolder, { seal, ...record }: SpareRecord, dater: FileDater): void {
  const tree = join(spareFolder.path, 'tree');
  if (!seal || !statIfPresent(tree)) return;
  dater.finish(join(spareFolder.path, 'index'));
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
