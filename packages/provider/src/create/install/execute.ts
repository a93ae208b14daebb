// Runs the install in a worktree.
import { copyFileSync, mkdirSync, renameSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readEntriesIfAllowed, recordPreparedFiles, recordSidecars } from '@coppice/capture';
import { fsPath, hasCode, isPresent, randomId, statIfPresent, throwIfAborted } from '@coppice/core';
import { matcherFor, waitForTick } from '@coppice/store';
import { homeFolder } from '../../equipment/equipment.ts';
import { runCommand } from '../../equipment/scripts.ts';
import { COPY_FLAGS } from '../../pool/installs/fill.ts';
import { hasPlainParents, type Item, listItems, withoutSlash } from '../../pool/paths/listing.ts';
import { findNew, findOverwritten, lookAt, readPaths } from './changes.ts';
import type { InstallJob } from './job.ts';
import { discardPaths } from './restore.ts';

/** What an install did. */
export interface Result {
  /** The topmost paths that it made. A folder's ends in a slash. */
  roots: string[];
  items: Item[];
  /** The tracked files that it changed. */
  changed: string[];
  /** The untracked files that were there before it, and that it changed. */
  overwritten: string[];
  /** What it left in a private home, besides downloads. */
  inHome: string[];
}

/** Where package managers keep what only makes their next install quicker. */
const DOWNLOADS =
  /^(\.npm|\.node-gyp|\.pnpm-store|\.yarn|\.bun\/install\/cache|\.bundle\/cache|\.gem\/specs|\.local\/(share|state)\/pnpm|\.config\/configstore|(\.cache|Library\/Caches)\/(pip|uv|pnpm|yarn|node|node-gyp|gem|composer|\.bun|pypoetry\/(cache|artifacts)))$/i;

export async function executeInstall(job: InstallJob): Promise<Result> {
  const result = await (job.adopted ? installOver(job) : installAfresh(job));
  // Last, because it notes their stat data.
  recordSidecars(job.run, result.roots);
  return result;
}

async function installAfresh(job: InstallJob): Promise<Result> {
  const { run, equipment } = job;
  const top = run.record.path;
  const before = await readPaths(run);
  const putBack = setCachesAside(job, before.loose);
  const seen = lookAt(top, before.loose);
  const home = homeFolder(equipment.given);
  const inHomeBefore = new Set(listHome(home));
  if (seen.size > 0) waitForTick(top);

  const failure = await runCommands(job);
  const after = await readPaths(run);
  const roots = findNew(top, after.loose, seen);
  const changed = after.changed.filter((path) => !before.changed.includes(path));
  const overwritten = findOverwritten(top, seen);
  const items = listItems(top, roots);
  separateHardLinks(top, items);
  putBack();
  if (failure) throw failure;
  if (changed.length > 0 || overwritten.length > 0) await recordPreparedFiles(run);
  return { roots, items, changed, overwritten, inHome: listHome(home).filter((path) => !inHomeBefore.has(path)) };
}

/** In a worktree that a run has used, the install updates what is there. */
async function installOver(job: InstallJob): Promise<Result> {
  const { run, earlier } = job;
  const top = run.record.path;
  const before = new Set((await readPaths(run)).loose);
  const [isCache, known] = [matcherFor(run.record.cachePatterns), new Set(earlier?.roots)];
  // Such a cache may be the work of `setup` or of a run. As one of the roots, it would go with this install.
  const others = [...before].filter((path) => path.endsWith('/') && isCache(path) && !known.has(path));
  const seen = new Map(others.map((path) => [path, lookAt(top, [path])]));
  if (seen.size > 0) waitForTick(top);
  const failure = await runCommands(job);
  const isUpdated = (path: string, old = seen.get(path)): boolean =>
    old !== undefined && findNew(top, [path], old).length + findOverwritten(top, old).length > 0;
  const { loose } = await readPaths(run);
  const roots = loose.filter((path) => !before.has(path) || (isCache(path) && known.has(path)) || isUpdated(path));
  const items = listItems(top, [...new Set([...roots, ...known])]);
  separateHardLinks(top, items);
  if (failure) throw failure;
  return { roots, items, changed: [], overwritten: [], inHome: [] };
}

/** Returns a failure after which a run goes on in this worktree, so that it is put in order first. Throws any other. */
async function runCommands({ request: { config, options }, run, equipment, adopted }: InstallJob): Promise<unknown> {
  try {
    for (const command of config.install.run)
      await runCommand(run, { ...equipment, name: 'install', options }, command);
  } catch (error) {
    if (hasCode(error, 'SETUP_FAILED') && (adopted || options.takeOver !== undefined)) return error;
    throw error;
  }
  // A command that was told to stop may exit with status 0.
  throwIfAborted(options.signal);
  return undefined;
}

/**
 * An install would build on a `node_modules` that `copyFiles` or `pool.keep` brought, and cache what an earlier run did
 * to it. Returns a function that puts back the folders which the install has not made itself.
 */
function setCachesAside({ run, equipment }: InstallJob, paths: readonly string[]): () => void {
  const { path: top, cachePatterns } = run.record;
  const isCache = matcherFor(cachePatterns);
  const caches = paths.filter((path) => path.endsWith('/') && isCache(path)).map(withoutSlash);
  if (caches.length === 0) return () => {};
  // They are only copies, so with the home on another disk they are deleted.
  const isSameDisk = statIfPresent(top)?.dev === statIfPresent(equipment.given.folder)?.dev;
  const aside = isSameDisk ? join(equipment.given.folder, 'before-install') : undefined;
  if (aside) mkdirSync(aside, { recursive: true });
  caches.forEach((path, at) => {
    if (aside) renameSync(fsPath(join(top, path)), join(aside, String(at)));
    else discardPaths(run, [join(top, path)]);
  });
  return () => {
    if (!aside) return;
    caches.forEach((path, at) => {
      const isFree = !isPresent(join(top, path)) && hasPlainParents(top, path) && isPresent(dirname(join(top, path)));
      if (isFree) renameSync(join(aside, String(at)), fsPath(join(top, path)));
    });
    discardPaths(run, [aside]);
  };
}

/** pnpm, uv and Bun link files to their store, through which a write would reach the source and every other run. */
function separateHardLinks(top: string, items: readonly Item[]): void {
  const suffix = `.${randomId()}`;
  const folders = new Set<string>();
  for (const { path, kind, mtimeMs } of items) {
    const file = `${top}/${path}`;
    if (kind !== 'file' || (statIfPresent(file)?.nlink ?? 1) === 1) continue;
    const own = fsPath(`${dirname(file)}/${suffix}`);
    copyFileSync(fsPath(file), own, COPY_FLAGS);
    utimesSync(own, mtimeMs / 1000, mtimeMs / 1000);
    renameSync(own, fsPath(file));
    folders.add(dirname(file));
  }
  for (const { path, mtimeMs } of items) {
    if (folders.has(`${top}/${path}`)) utimesSync(fsPath(`${top}/${path}`), mtimeMs / 1000, mtimeMs / 1000);
  }
}

function listHome(home: string, folder = ''): string[] {
  return readEntriesIfAllowed(join(home, folder)).flatMap(({ name, isFolder }) => {
    if (DOWNLOADS.test(folder + name)) return [];
    return isFolder ? listHome(home, `${folder}${name}/`) : folder + name;
  });
}
