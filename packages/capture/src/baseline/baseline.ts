// The baseline is the commit that holds the source's uncommitted work.
//   1. Note the source's HEAD and index (watch.ts). If git has just autostashed the work, wait up to 3 seconds for it.
//   2. Reuse the cached snapshot, update it, or take a new one (snapshot-cache.ts, take.ts).
//   3. Check that the user's git changed nothing meanwhile, since the snapshot could then mix two states.
//   4. Commit it. No ref reaches it yet, so a gc may prune it, and the create then starts again without the cache.
import { CoppiceError, hasCode, listNames } from '@coppice/core';
import { diffTrees, fillIdentity, type Git, hasObject, mergeTrees, withoutLazyFetch, writeCommit } from '@coppice/git';
import { type CreateRequest, findOwnRecord } from '@coppice/store';
import { BASELINE_TRAILER } from '../history/base.ts';
import { withFifoGuard } from '../tree/fifos.ts';
import { waitForAutostash } from './busy-source.ts';
import type { Files } from './snapshot.ts';
import { type CacheCheck, logFailure, readCachedSnapshot, startCacheCheck, statusMatches } from './snapshot-cache.ts';
import { fifosInSource } from './source-rules.ts';
import type { SourceScan } from './source-status.ts';
import { type CapturedSource, takeSnapshot } from './take.ts';
import { confirmUnchanged, SourceChanged, type Watch, watchCheckout } from './watch.ts';

/** `tree` and `changes` are the baseline's. */
export interface Replay extends CapturedSource {
  /** Null if there was nothing to replay. */
  baseline: string | null;
  sourceDirty: boolean;
  /** The snapshot before this one, if it has the same parent. */
  previous?: Files | undefined;
  /** What git saw in the source, if it was asked. */
  scan?: SourceScan | undefined;
  /** If the work was not to be replayed, the paths that have some. */
  unreplayed?: string[] | undefined;
}

/** The cached snapshot, on which a create starts working before it is known to hold. */
export interface Guess {
  check: CacheCheck;
  watch: Watch;
  /** The last snapshot, committed again; undefined if it is known not to hold. */
  replay: Replay | undefined;
}

type Starting = { start: string; guess?: Guess | undefined };

/** Commits the source's uncommitted work on top of `start`. Moves no ref. The source must have a checkout. */
export function makeBaseline(request: CreateRequest, scratch: () => string, plan: Starting): Promise<Replay> {
  const { start } = plan;
  return withFifoGuard(request.source.git.cwd, fifosInSource, async () =>
    commitSource(request, scratch, { start, guess: plan.guess ?? (await guessBaseline(request, start)) }),
  );
}

async function commitSource(request: CreateRequest, scratch: () => string, plan: Starting): Promise<Replay> {
  const { start, guess } = plan;
  const git = sourceGit(request);
  const watch = guess?.watch ?? watchSource(request);
  const stashed = await waitForAutostash(watch);
  if (guess?.replay && (await statusMatches(request, guess.check))) {
    const busy = await confirmUnchanged(watch, guess.check.cached.changes, scratch);
    git.logger.debug({ snapshot: 'reused' }, 'captured the source');
    return { ...guess.replay, scan: await guess.check.scan, warnings: [...guess.replay.warnings, ...stashed, ...busy] };
  }

  const taken = await takeSnapshot(request, watch, scratch(), guess?.check);
  const replay = await commitSnapshot(request, git, start, taken).catch(async (error: unknown) => {
    if (!hasCode(error, 'GIT_FAILED') || (await hasObject(withoutLazyFetch(git), taken.tree))) throw error;
    throw new SourceChanged('a gc pruned the snapshot', error);
  });
  const previous = start === request.head && guess?.check.isCurrent ? guess.check.cached : undefined;
  return { ...replay, previous, scan: await guess?.check.scan, warnings: [...replay.warnings, ...stashed] };
}

/** Commits the last snapshot again, if there is one, while git is still checking that it holds. */
export async function guessBaseline(request: CreateRequest, start: string): Promise<Guess | undefined> {
  const { source } = request;
  const git = sourceGit(request);
  const cached = source.top && !findOwnRecord(source) ? readCachedSnapshot(request) : undefined;
  if (!cached) return undefined;
  const watch = watchSource(request);
  const check = startCacheCheck(request, cached, watch.indexStamp);
  if (!check) return undefined;
  if (!check.stampsMatch) return { check, watch, replay: undefined };
  // The commit also shows that the snapshot's objects are still there.
  const taken = { ...check.cached, hasGitlinks: false, submoduleBaselines: new Map() };
  const committing = commitSnapshot(request, withoutLazyFetch(git), start, taken);
  return { check, watch, replay: await committing.catch((error: unknown) => logFailure(git, error)) };
}

function watchSource(request: CreateRequest): Watch {
  const { gitDir, commonDir } = request.source;
  return watchCheckout({ git: sourceGit(request), gitDir, prefix: '' }, commonDir, request.head);
}

function sourceGit({ source, options }: CreateRequest): Git {
  return { ...source.git, signal: options.signal };
}

async function commitSnapshot(request: CreateRequest, git: Git, start: string, taken: CapturedSource): Promise<Replay> {
  const { head, runId, gitConfig } = request;
  const sourceDirty = taken.changes.length > 0;
  const moved = start !== head && sourceDirty;
  const tree = moved ? await moveOnto(git, start, head, taken.tree) : taken.tree;
  const changes = moved ? await diffTrees(git, start, tree) : taken.changes;
  const message = `Uncommitted work of the source checkout\n\n${BASELINE_TRAILER}: ${runId}\n`;
  // Unsigned: a create must not ask for a passphrase.
  const committer = { env: fillIdentity(gitConfig, git.env), sign: false };
  const baseline = changes.length > 0 ? await writeCommit(git, { tree, parents: [start], message }, committer) : null;
  return { ...taken, baseline, tree, changes, sourceDirty };
}

async function moveOnto(git: Git, start: string, head: string, work: string): Promise<string> {
  const { clean, tree, conflicts } = await mergeTrees(git, { base: head, ours: start, theirs: work });
  if (clean) return tree;
  const message = `The uncommitted work conflicts with the starting point in ${listNames(conflicts)}.`;
  const hint = 'Leave out --replay to start without it, or leave out --from to start at your HEAD.';
  throw new CoppiceError('REPLAY_FAILED', message, { hint, files: conflicts });
}
