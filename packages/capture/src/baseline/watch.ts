// A capture reads HEAD, the index and the files one after another. If the user's git changes them meanwhile, the result
// is a mix of two states. So each checkout is watched from before its capture, and checked after it:
//   1. Wait for a git that holds the index's lock, since it changes the files before the index.
//   2. No git may have been writing files without that lock, as `git stash` and `git apply` do.
//   3. HEAD must be where it was, and must not have been elsewhere in between.
//   4. The index must be as it was, or only refreshed, as an editor's `git status` does all the time.

import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { allOf, CoppiceError, ifPresent, isPresent, parentOf, randomId, statIfPresent } from '@coppice/core';
import { changedPaths, isHeadAt, readIndexEntries, readStatus, type TreeChange } from '@coppice/git';
import { settledAt } from '@coppice/store';
import type { Checkout } from '../tree/private-index.ts';
import { findUnlockedWriters, waitForIndexLock, waitForWriters } from './busy-source.ts';
import { stampIndex } from './stamps.ts';

/** A checkout as it was when its capture began. */
export interface Watch extends Checkout {
  commonDir: string;
  head: string;
  since: number;
  /** The user's gits that were writing files without the index's lock. */
  writers: number[];
  headMoves: string;
  indexStamp: string;
  index: Buffer | undefined;
}

/** The source changed under a create, so another attempt may succeed. */
export class SourceChanged extends CoppiceError {
  constructor(what: string, cause?: unknown) {
    super('REPLAY_FAILED', `The source kept changing while it was captured: ${what}.`, {
      hint: 'Try again when git has finished there, or start from the last commit with --no-replay.',
      cause,
    });
  }
}

export function watchCheckout(checkout: Checkout, commonDir: string, head: string): Watch {
  const { gitDir } = checkout;
  return {
    ...checkout,
    commonDir,
    head,
    since: Date.now(),
    writers: findUnlockedWriters(checkout.git.cwd),
    headMoves: stampHeadMoves(gitDir),
    indexStamp: stampIndex(gitDir).text,
    index: ifPresent(() => readFileSync(join(gitDir, 'index'))),
  };
}

/** Throws `SourceChanged` if `changes`, which were captured since the watch began, may be a mix. Returns warnings. */
export async function confirmUnchanged(watch: Watch, changes: TreeChange[], scratch: () => string): Promise<string[]> {
  const { git, gitDir, head } = watch;
  const warnings = await waitForIndexLock(watch);
  const writers = [...watch.writers, ...findUnlockedWriters(git.cwd)];
  if (writers.length > 0) {
    if (await waitForWriters(watch, writers)) throw new SourceChanged(`git wrote to the files in ${git.cwd}`);
    warnings.push(
      `A git command is still running in ${git.cwd}. Your files may be half changed; they were replayed as they are.`,
    );
  }
  if (stampHeadMoves(gitDir) !== watch.headMoves || !(await isHeadAt(git, watch, head)))
    throw new SourceChanged(`HEAD moved in ${git.cwd}`);
  if (stampIndex(gitDir).text !== watch.indexStamp && !(await wasOnlyRefreshed(watch, changes, scratch())))
    throw new SourceChanged(`git changed the index or the files in ${git.cwd}`);
  return warnings;
}

/** The log grows with each move, also with the reset that `git stash` makes. */
function stampHeadMoves(gitDir: string): string {
  const [head, log] = ['HEAD', 'logs/HEAD'].map((file) => ifPresent(() => statSync(join(gitDir, file))));
  return [head?.ino, head?.mtimeMs, log?.size].join(' ');
}

/**
 * `git restore` and `git stash` also change nothing in an entry but its stat data. After a mere refresh, though, each
 * such file has its entry's content, both in the capture and now.
 */
async function wasOnlyRefreshed(watch: Watch, changes: readonly TreeChange[], scratch: string): Promise<boolean> {
  const { git, index } = watch;
  const indexFile = join(scratch, `index-${randomId()}`);
  if (index) writeFileSync(indexFile, index);
  const [before, after] = await allOf([readIndexEntries({ ...git, indexFile }), readIndexEntries(git)]);
  const entries = [...after];
  if (before.size !== after.size || entries.some(([path, { content }]) => before.get(path)?.content !== content))
    return false;

  const now = await readStatus(git);
  const captured = new Map(changes.map(({ path, oid }) => [path, oid]));
  // `git mv` there and back leaves the index as it was, while the capture has the other name or lacks this one.
  const pathsThatWere = (wanted: string): string[] =>
    changes.filter(({ status }) => status === wanted).map(({ path }) => path);
  const lacking = [...pathsThatWere('deleted'), ...now.staged.filter((path) => !captured.has(path))];
  const stillDeleted = new Set(now.deleted);
  if (lacking.some((path) => after.has(path) && !stillDeleted.has(path) && hasFolderChanged(watch, path))) return false;
  if (pathsThatWere('added').some((path) => !after.has(path) && !isPresent(join(git.cwd, path)))) return false;

  const refreshed = entries.filter(([path, { statData }]) => before.get(path)?.statData !== statData);
  const [changed, unstaged] = [new Set(changedPaths(now)), new Set([...now.modified, ...now.deleted])];
  return refreshed.every(([path, { oid }]) =>
    captured.has(path) ? captured.get(path) === oid && !unstaged.has(path) : !changed.has(path),
  );
}

/** Whether a name has come or gone in the folder of `path` since the watch began. */
function hasFolderChanged({ git, since }: Watch, path: string): boolean {
  const folder = statIfPresent(join(git.cwd, parentOf(path)));
  return folder !== undefined && settledAt(folder.ctimeMs) >= since;
}
