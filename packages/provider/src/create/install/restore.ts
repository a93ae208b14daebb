// Gives a worktree its own copy of a cached install.
import { renameSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { recordSidecars } from '@coppice/capture';
import {
  deleteTree,
  fsPath,
  hasCode,
  ignoreCodes,
  isPresent,
  listNames,
  messageOf,
  statIfPresent,
} from '@coppice/core';
import { matcherFor, type Run, reportStep, waitForTick } from '@coppice/store';
import { type CacheEntry, dropFromCache, markUsed, readEntry } from '../../pool/installs/cache.ts';
import { DamagedInstall, fillCopy, finishFolders, isFinishedEarly, makeParents } from '../../pool/installs/fill.ts';
import { stampsFile } from '../../pool/installs/note.ts';
import { claimedCopyOf } from '../../pool/installs/spare.ts';
import { findChangedItem, readStamps, type Stamps, statItem } from '../../pool/installs/stamps.ts';
import { hasPlainParents, withoutSlash } from '../../pool/paths/listing.ts';
import { replaceNames, rewriteFile } from '../../pool/paths/rewrite.ts';
import { moveAside } from '../../pool/removed-folder.ts';
import { deleteInBackground } from '../../pool/start-janitor.ts';
import type { InstallJob } from './job.ts';

/** Returns undefined, with nothing of the copy left in the worktree, if the install has to run after all. */
export async function restoreEntry(job: InstallJob, entry: CacheEntry): Promise<Stamps | undefined> {
  const { run } = job;
  const top = run.record.path;
  const { roots, id } = entry.record;
  const giveUp = (why: string): undefined =>
    void run.clone.context.logger.debug({ why }, 'could not use a cached install');
  const blocked = roots.filter((root) => !mayReplace(job, root));
  if (blocked.length > 0) return giveUp(`${listNames(blocked)} is in the way`);
  const clear = (paths = roots): void =>
    discardPaths(
      run,
      paths.map((root) => join(top, withoutSlash(root))),
    );
  markUsed(entry);
  // What only the earlier install made, such as a member's own node_modules, would hide the packages of this one.
  const outdated = (job.earlier?.roots ?? []).filter((root) => mayReplace(job, root));
  clear([...new Set([...roots, ...outdated])]);
  try {
    const ofSpare = await moveCopyIn(job, entry);
    const stamps = ofSpare ?? (await copyIn(job, entry));
    if (writeNamedItems(job, entry)) {
      const isFinished = ofSpare ? isFinishedEarly(entry.items) : () => false;
      finishFolders(
        top,
        entry.items.filter((item) => !isFinished(item)),
      );
      recordSidecars(run, roots);
      return stamps;
    }
    clear();
    return giveUp("a script's first line cannot hold this worktree's path");
  } catch (error) {
    clear();
    // The entry was trimmed meanwhile, or is damaged.
    if (!(error instanceof DamagedInstall) && !hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'EIO')) throw error;
    if (readEntry(entry.path)?.record.id === id) dropFromCache(entry.path);
    return giveUp(messageOf(error));
  }
}

/** The parts of this run's paths that another run's do not have. Each ends in a hash or an id, and needs no quoting. */
export function namesOf({ run, equipment }: InstallJob): [worktree: string, runFolder: string] {
  return [basename(run.record.path), relative(run.clone.context.home, equipment.given.folder)];
}

/** For what holds no work. A janitor deletes it, unless it is on another disk than the home. */
export function discardPaths({ clone }: Run, paths: readonly string[]): void {
  const present = paths.filter(isPresent);
  for (const path of present) {
    if (!ignoreCodes(['EXDEV', 'ENOSPC', 'EACCES'], () => moveAside(clone.context.home, path))) deleteTree(path);
  }
  if (present.length > 0) deleteInBackground(clone.context.home);
}

/** Only a cache that git does not track gives way. */
function mayReplace({ run: { record }, tracked }: InstallJob, root: string): boolean {
  const path = withoutSlash(root);
  if (!hasPlainParents(record.path, root)) return false;
  const stats = statIfPresent(join(record.path, path));
  if (!stats) return true;
  const isCache = matcherFor(record.cachePatterns)(stats.isDirectory() ? `${path}/` : path);
  return isCache && !tracked.some((file) => file === path || file.startsWith(`${path}/`));
}

/** Uses the copy that came with a spare, if it is of this entry and nothing has happened to it since its repair. */
async function moveCopyIn({ run }: InstallJob, { record, items }: CacheEntry): Promise<Stamps | undefined> {
  const { logger } = run.clone.context;
  const copy = join(claimedCopyOf(run), record.id);
  const stamps = isPresent(copy) ? readStamps(stampsFile(claimedCopyOf(run)), items) : undefined;
  if (!stamps) return undefined;
  const why = await findChangedItem(copy, items, stamps).then((item) => item?.path, messageOf);
  if (why !== undefined) {
    logger.debug({ why }, "a spare's copy of the install has changed since its repair");
    return undefined;
  }
  makeParents(run.record.path, record.roots);
  for (const root of record.roots.map(withoutSlash)) {
    if (isPresent(join(copy, root))) renameSync(fsPath(join(copy, root)), fsPath(join(run.record.path, root)));
  }
  deleteTree(claimedCopyOf(run));
  logger.info({ path: run.record.path }, "used a spare's copy of the install");
  return stamps;
}

async function copyIn(
  { run, request: { options } }: InstallJob,
  { files, record, items }: CacheEntry,
): Promise<Stamps> {
  reportStep(options, 'copy', 'Copying the cached install');
  const to = run.record.path;
  const stamps = await fillCopy({ from: files, to, roots: record.roots, items, signal: options.signal });
  waitForTick(to);
  return stamps;
}

function writeNamedItems(job: InstallJob, { files, record, items }: CacheEntry): boolean {
  const rewrite = replaceNames(namesOf(job).map((name, at) => [record.names[at] ?? name, name] as const));
  return items.every((item) => {
    if (!item.named) return true;
    if (statItem(files, item)?.size !== item.size) throw new DamagedInstall(`${files}/${item.path} has changed`);
    return rewriteFile(join(files, item.path), join(job.run.record.path, item.path), rewrite);
  });
}
