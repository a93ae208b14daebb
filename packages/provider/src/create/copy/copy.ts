import { chmodSync, constants, lstatSync, mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { recordSidecars } from '@coppice/capture';
import { fsPath, hasCode, listNames, mapLimited, statIfPresent, throwIfAborted } from '@coppice/core';
import { type CreateRequest, gitIn, matcherFor, type Run, reportStep } from '@coppice/store';
import { hasPlainParents, withoutSlash } from '../../pool/paths/listing.ts';
import { findMatches, listEntries } from './find.ts';
import { findOriginal, retarget } from './links.ts';
import { renameCopiedPaths } from './paths.ts';
import { readCopyRules } from './rules.ts';

interface Job {
  from: string;
  to: string;
  /** The paths that the patterns matched. */
  named: Set<string>;
  /** What could not be copied. */
  skipped: string[];
  /** Links that lead elsewhere from the worktree than from the source. */
  misdirected: string[];
  signal: AbortSignal | undefined;
}

const PARALLEL_COPIES = 8;

/** Copies the ignored files that `.worktreeinclude` and `copyFiles` name into a new worktree, as sidecars. */
export async function copyIgnoredFiles({ trustedTop: top, config, options }: CreateRequest, run: Run): Promise<void> {
  const rules = top && readCopyRules(top, config, run.warnings);
  if (!top || !rules) return;
  reportStep(options, 'copy', 'Copying ignored files');
  const { signal } = options;
  const job: Job = { from: top, to: run.record.path, named: new Set(), skipped: [], misdirected: [], signal };
  const isKeptInSpare = matcherFor(config.pool.keep);
  const findPlaces = (path: string): string[] => {
    const there = statIfPresent(join(job.to, withoutSlash(path)));
    if (!there) return [path];
    // What is there already stays: this branch tracks it, or it came with a spare.
    const merges = there.isDirectory() && path.endsWith('/') && !isKeptInSpare(path);
    return merges ? listEntries(job.from, path).flatMap(findPlaces) : [];
  };
  const paths = (await findMatches({ ...gitIn(run.clone, top), signal }, rules))
    .filter((path) => isReachable(job, path))
    .flatMap(findPlaces);

  for (const path of paths) mkdirSync(fsPath(dirname(join(job.to, path))), { recursive: true });
  job.named = new Set(paths);
  await copyAll(job, paths);
  renameCopiedPaths(run, top, paths);
  recordSidecars(run, paths);
  if (job.skipped.length > 0) run.warnings.push(`These ignored paths could not be copied: ${listNames(job.skipped)}.`);
  if (job.misdirected.length > 0)
    run.warnings.push(
      `These copied links climb out of the checkout, and need a full path to work here: ${listNames(job.misdirected)}.`,
    );
}

function isReachable({ to, skipped }: Job, path: string): boolean {
  const isPlain = hasPlainParents(to, path);
  if (!isPlain) skipped.push(path);
  return isPlain;
}

async function copyAll(job: Job, paths: readonly string[]): Promise<void> {
  const copy = async (path: string): Promise<void> => {
    throwIfAborted(job.signal);
    try {
      await copyEntry(job, path);
    } catch (error) {
      if (hasCode(error, 'EACCES', 'EPERM')) job.skipped.push(path);
      else if (!hasCode(error, 'ENOENT')) throw error;
    }
  };
  const files = paths.filter((path) => !path.endsWith('/'));
  await mapLimited(files, PARALLEL_COPIES, copy);
  for (const folder of paths.filter((path) => path.endsWith('/'))) await copy(folder);
}

/** Sockets, pipes and devices are left out. Inside a copied folder, a running program's socket or pipe is not worth a warning. */
async function copyEntry(job: Job, path: string): Promise<void> {
  const [from, to] = [fsPath(findOriginal(job.from, withoutSlash(path))), fsPath(join(job.to, withoutSlash(path)))];
  const stats = lstatSync(from);
  if (stats.isSymbolicLink()) {
    symlinkSync(fsPath(retarget(job.from, withoutSlash(path), job.misdirected)), to);
  } else if (stats.isFile()) {
    await copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  } else if (stats.isDirectory()) {
    const entries = listEntries(job.from, `${withoutSlash(path)}/`);
    // A linked worktree, such as this very one: git commands in a copy of it would act on the original.
    if (entries.includes(`${path}.git`)) return void job.skipped.push(path);
    mkdirSync(to, { mode: 0o700 });
    await copyAll(job, entries);
    chmodSync(to, stats.mode);
  } else if (job.named.has(path) || !(stats.isSocket() || stats.isFIFO())) job.skipped.push(path);
}
