// Which files of a spare need the exact time as their mtime. The others get the end of the last second, or without
// `pool.dateAll` keep the time they have. Since that time, a checkout of the clone may have built a file with other content:
//   1. The source, and each other checkout of the clone: its files that differ from the spare, or were written since.
//   2. Each run that has ended since (endings-log.ts). The spare's own last run needs nothing: the scrub wrote its files.
// Where that cannot be told, or takes longer than dating every file, the answer is undefined, which stands for all.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Replay } from '@coppice/capture';
import { allOf, isPresent, messageOf } from '@coppice/core';
import {
  changedPaths,
  diffTrees,
  listEntriesSince,
  listFilesUnlike,
  listRegistrations,
  withoutLazyFetch,
} from '@coppice/git';
import {
  type Clone,
  type CreateRequest,
  gitIn,
  type Run,
  readTextFile,
  type SpareRecord,
  worktreeRecords,
} from '@coppice/store';
import { listEndingsSince } from './endings-log.ts';
import { readCheckoutTime } from './recycle.ts';

type Place = { path: string; gitDir: string };

/** Up to this many files, dating all is quicker than asking. */
const FEW_TO_DATE = 1000;
/** A look at another checkout costs about a fifth of what dating every file does, and an ending's tree far less. */
const MOST_CHECKOUTS = 4;
const MOST_TREES = 12;
const LONGEST_LOOK_MS = 5000;
const SECOND_AND_TICK_MS = 1020;

/** Everything but the source, which `listTouchedInSource` covers once it is captured. */
export async function listTouchedElsewhere(
  request: CreateRequest,
  run: Run,
  spare: SpareRecord,
): Promise<string[] | undefined> {
  const { clone } = run;
  if (spare.files <= FEW_TO_DATE) return undefined;
  return orAll(clone, async () => {
    const since = aheadOfBuildsAt(request, run, spare);
    if (since === 0 || since > Date.now()) throw new Error('the age of its files is not known');
    // In this order, since a run is in the log before its worktree goes.
    const places = listOtherCheckouts(request, run);
    const endings = listEndingsSince(clone, since).filter(
      ({ worktreeId }) => worktreeId !== spare.inherited?.worktreeId,
    );
    const ended = endings.flatMap(({ files }) => files ?? []);
    const trees = [...new Set(ended.map(({ tree }) => tree))];
    if (ended.length < endings.length) throw new Error('what an ended run changed is not known');
    if (places.length > MOST_CHECKOUTS || trees.length > MOST_TREES) throw new Error('there were many other checkouts');
    const [live, changes] = await allOf([
      allOf(places.map((place) => listTouchedIn(clone, place, spare, since))),
      allOf(trees.map((tree) => diffTrees(withoutLazyFetch(clone.git), spare.tree, tree))),
    ]);
    return [...live.flat(), ...changes.flat().map(({ path }) => path), ...ended.flatMap(({ written }) => written)];
  });
}

export async function listTouchedInSource(
  request: CreateRequest,
  run: Run,
  spare: SpareRecord,
  { scan }: Replay,
): Promise<string[] | undefined> {
  const { source, head } = request;
  const { clone, record } = run;
  const { top, gitDir } = source;
  if (!top) return [];
  const since = aheadOfBuildsAt(request, run, spare);
  if (!scan || record.startCommit !== head)
    return orAll(clone, () => listTouchedIn(clone, { path: top, gitDir }, spare, since));
  // The run starts from this source, so what else differs from the spare is about to be checked out.
  const written = listEntriesSince(scan.index, head, since);
  return written && [...written, ...changedPaths(scan.status)];
}

/** A time in milliseconds before which no build counts, or 0 if none is known. */
function aheadOfBuildsAt(request: CreateRequest, { record }: Run, spare: SpareRecord): number {
  const sealed = spare.seal?.aheadOfBuildsAt ?? 0;
  // The files will be newer than any build before the second in which the create began.
  return datesAllFiles(request, spare) ? Math.max(sealed, Date.parse(record.createdAt) - SECOND_AND_TICK_MS) : sealed;
}

/**
 * Also without `pool.dateAll`, if the run is likely to meet output that may differ though no file does, as through a
 * path or a flag, or that another clone built.
 */
export function datesAllFiles({ source, config }: CreateRequest, spare: SpareRecord): boolean {
  if (config.pool.dateAll) return true;
  const { cwd, env } = source.git;
  const copied = [...config.copyFiles, ...(readTextFile(join(cwd, '.worktreeinclude'))?.split('\n') ?? [])];
  const variables = [...Object.keys(env), ...config.env.map(({ name }) => name)];
  return (
    Boolean(spare.seal?.kept.length) ||
    copied.some((pattern) => !/^\s*(#|!|$)|\.env[^/]*$/.test(pattern)) ||
    variables.some((name) => /(^|_)(TARGET|BUILD|OUT|OUTPUT|OBJ)_?DIR$/.test(name)) ||
    // Cargo's own config can name one folder for all checkouts.
    isPresent(join(cwd, 'Cargo.toml'))
  );
}

function listOtherCheckouts({ source, config }: CreateRequest, { clone, record }: Run): Place[] {
  // Until its setup, nothing is built in a new worktree.
  const making =
    config.setup.length > 0 ? [] : worktreeRecords.list(clone).records.filter(({ phase }) => phase === 'making');
  const skipped = [source.top, record.path, ...making.map(({ path }) => path)];
  const all = [{ gitDir: clone.commonDir, path: clone.root }, ...listRegistrations(clone.commonDir)];
  return all.flatMap(({ gitDir, path }) =>
    path && gitDir !== source.gitDir && !skipped.includes(path) && isPresent(join(path, '.git'))
      ? { path, gitDir }
      : [],
  );
}

async function listTouchedIn(
  clone: Clone,
  { path, gitDir }: Place,
  spare: SpareRecord,
  after: number,
): Promise<string[]> {
  const git = { ...withoutLazyFetch(gitIn(clone, path)), signal: AbortSignal.timeout(LONGEST_LOOK_MS) };
  const differing = await listFilesUnlike(git, spare.tree);
  // A run's checkout gave its files their ctimes, and what it put there is among those that differ.
  const since = Math.max(after, readCheckoutTime(gitDir) ?? 0);
  const written = listEntriesSince(readFileSync(join(gitDir, 'index')), spare.commit, since);
  if (!written) throw new Error(`only git can read the index of ${path}`);
  return [...differing, ...written];
}

function orAll({ context }: Clone, list: () => Promise<string[]>): Promise<string[] | undefined> {
  return list().catch((error: unknown) => {
    context.logger.debug({ why: messageOf(error) }, 'dating every file of the spare');
    return undefined;
  });
}
