// Decides which files a claim dates. file-times.ts has the steps and their reason.
import { join } from 'node:path';
import { hasCode, ifPresent, isPresent, readIfPresent, statIfPresent } from '@coppice/core';
import {
  diffTrees,
  findEntry,
  type IndexEntry,
  type IndexFile,
  listRegistrations,
  listStaleEntries,
  listUnshared,
  readIndexFile,
  withoutLazyFetch,
} from '@coppice/git';
import { type CreateRequest, LAST_ENDING, type Run, type SpareRecord, worktreeRecords } from '@coppice/store';
import { type DatingPlan, readScrubDate } from './file-times.ts';
import type { SpareFolder } from './spare-folders.ts';

export interface ClaimedSpare {
  spareFolder: SpareFolder;
  record: SpareRecord;
  index: IndexFile;
  /** `readWorktreesChange`, from before this create added its own worktree. */
  worktreesChangedAt: number;
}

/** Up to this many files, dating them all is cheap, and so is git's rereading them. */
const FEW_TO_DATE = 1000;
/** Covers a date that was rounded down to the last second, and a file system that keeps only every other one. */
const RECENT_MS = 2000;

/** When a linked worktree of the clone was last added or removed, or later. */
export function readWorktreesChange(commonDir: string): number {
  return (statIfPresent(join(commonDir, 'worktrees')) ?? statIfPresent(commonDir))?.ctimeMs ?? Number.POSITIVE_INFINITY;
}

/** Whether a claim could save work if the scrub dated this folder. `gitDir` is its registration, if it has one. */
export function isWorthDatingAhead({ commonDir, files, checkedOutAt }: SpareRecord, gitDir?: string): boolean {
  if (files <= FEW_TO_DATE || listRegistrations(commonDir).some((other) => other.gitDir !== gitDir)) return false;
  // A worktree that has only just gone may have built something after the rounded date.
  return readWorktreesChange(commonDir) <= Math.max(checkedOutAt, Date.now() - RECENT_MS);
}

export async function planDating(request: CreateRequest, run: Run, spare: ClaimedSpare): Promise<DatingPlan> {
  if (spare.index.offsets.length <= FEW_TO_DATE) return { exact: 'all' };
  let why = whyDateAll(request, run, spare);
  const changed = why ? undefined : await listChangedInSource(request, spare);
  if (changed) return { only: changed };
  why ??= "the source's index cannot be read";
  run.clone.context.logger.debug({ path: spare.spareFolder.path, why }, 'dating every file of a spare');
  return { exact: await listJustChanged(request, run, spare.record.tree) };
}

/** Undefined if the source is the only checkout that can have built anything since the scrub. */
function whyDateAll(
  { source, config, trustedTop }: CreateRequest,
  { clone, record }: Run,
  spare: ClaimedSpare,
): string | undefined {
  const scrub = readScrubDate(spare.spareFolder);
  if (!scrub) return 'its scrub did not date it';
  if (scrub.ctimeMs > Date.now() + 1) return 'the clock was set back since its scrub';
  const copies = config.copyFiles.length > 0 || (trustedTop && isPresent(join(trustedTop, '.worktreeinclude')));
  if (copies || spare.record.seal?.kept.length) return 'build output may be copied or kept';
  const lastEnding = statIfPresent(join(clone.store, LAST_ENDING))?.mtimeMs ?? 0;
  if (spare.worktreesChangedAt > scrub.ctimeMs || lastEnding > spare.spareFolder.since + 1)
    return 'another worktree has come or gone';
  const hasOthers = listRegistrations(clone.commonDir).some(({ path }) => path && path !== record.path);
  return hasOthers || !source.top ? 'the source is not the only checkout' : undefined;
}

/** The files that the source has, or may have had since the scrub, with other content than the spare. */
async function listChangedInSource(
  { source }: CreateRequest,
  { spareFolder, record, index }: ClaimedSpare,
): Promise<IndexEntry[] | undefined> {
  const since = (readScrubDate(spareFolder)?.mtimeMs ?? 0) - RECENT_MS;
  // An edit that was undone leaves a file stale, until a git refreshes the index and so records the new ctime.
  const stale = await listStaleEntries(source.git);
  const theirs = ifPresent(() => readIndexFile(join(source.gitDir, 'index'), record.commit));
  const unshared = theirs && listUnshared(index, theirs, since);
  return unshared && [...unshared, ...stale.flatMap((path) => findEntry(index, path) ?? [])];
}

/**
 * The files that a build of the last second may have seen with other content than `tree` has. They are all files if
 * the run does not start from the source as it is, if git has just changed the source, or if another run is there.
 */
async function listJustChanged(
  { source, head, options }: CreateRequest,
  { clone, record }: Run,
  tree: string,
): Promise<Set<string> | 'all'> {
  const isJustWritten = (file: string): boolean =>
    Math.abs(Date.now() - (statIfPresent(file)?.mtimeMs ?? 0)) < RECENT_MS;
  const isLikeSource = record.startCommit === head && options.replay !== false;
  if (!isLikeSource || isJustWritten(join(source.gitDir, 'index'))) return 'all';
  if (worktreeRecords.list(clone).records.some(({ id, phase }) => id !== record.id && phase !== 'making')) return 'all';
  const file = join(clone.store, LAST_ENDING);
  if (!isJustWritten(file)) return new Set();
  const ended = readIfPresent(file) ?? '';
  if (!/^[0-9a-f]{40}/.test(ended)) return 'all';
  try {
    return new Set((await diffTrees(withoutLazyFetch(clone.git), tree, ended)).map(({ path }) => path));
  } catch (error) {
    // No ref keeps that tree, so it may have been pruned.
    if (hasCode(error, 'GIT_FAILED')) return 'all';
    throw error;
  }
}
