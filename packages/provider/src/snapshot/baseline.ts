import { CoppiceError, hasCode, listNames, messageOf } from '@coppice/core';
import {
  diffTrees,
  fillIdentity,
  findByMessage,
  type Git,
  mergeTrees,
  type TreeChange,
  writeCommit,
} from '@coppice/git';
import type { Request } from '../create/request.ts';
import { matcherFor } from '../patterns.ts';
import { stripBlocks } from '../sidecars/clean-tree.ts';
import { recallSnapshot, rememberSnapshot, stillHolds } from './memo.ts';
import { type Snapshot, type SnapshotJob, snapshotCheckout } from './snapshot.ts';
import { findOwnRecord, sourceSidecarMatcher } from './source-rules.ts';

export interface Replay {
  /** Null if there was nothing to replay. */
  baseline: string | null;
  /** A tree-ish of the baseline. */
  tree: string;
  changes: TreeChange[];
  untrackedCount: number;
  sourceDirty: boolean;
  /** Whether the source has gitlinks, which need not be in any `.gitmodules`. */
  hasGitlinks: boolean;
  submoduleBaselines: ReadonlyMap<string, string>;
  warnings: string[];
}

export interface Guess {
  replay: Replay;
  holds: Promise<boolean>;
}

const TRAILER = 'Coppice-Baseline';

/** The user may be editing: a file can vanish or grow between git's look at it and its read. */
const ATTEMPTS = 3;

/** Commits the source's uncommitted work on top of `start`. Moves no ref. */
export async function makeBaseline(
  request: Request,
  top: string,
  start: string,
  scratch: string,
  guess?: Guess,
): Promise<Replay> {
  const recalled = guess ?? (await guessBaseline(request, start));
  if (recalled && (await recalled.holds)) return recalled.replay;

  const git = { ...request.source.git, signal: request.options.signal };
  const takenAt = Date.now();
  const { snapshot, job } = await takeSnapshot(request, git, top, scratch);
  const { tree, changes, hasGitlinks, untracked } = snapshot;
  const found = { tree, changes, untrackedCount: job.untracked.paths.size, warnings: describeLeftOut(job) };
  if (untracked && !findOwnRecord(request.source)) rememberSnapshot(request, top, { ...found, takenAt }, untracked);
  return commitSnapshot(request, git, start, { ...found, hasGitlinks, submoduleBaselines: job.submoduleBaselines });
}

/** Commits the last snapshot again, if there is one, while git is still checking that it holds. Never fails. */
export async function guessBaseline(request: Request, start: string): Promise<Guess | undefined> {
  const { source, options } = request;
  const memo = source.top && !findOwnRecord(source) ? recallSnapshot(request, source.top) : undefined;
  if (!memo) return undefined;
  const git = { ...source.git, signal: options.signal };
  const holds = stillHolds(request, git, memo).catch(() => false);
  // The commit also shows that the snapshot's objects are still there.
  const captured = { ...memo, hasGitlinks: false, submoduleBaselines: new Map() };
  return commitSnapshot(request, git, start, captured).then(
    (replay) => ({ replay, holds }),
    () => undefined,
  );
}

/** The baselines among `revisions`, newest first. */
export function findBaselines(git: Git, revisions: readonly string[]): Promise<string[]> {
  return findByMessage(git, `^${TRAILER}: [0-9a-z]*$`, revisions);
}

async function commitSnapshot(
  { head, runId, gitConfig }: Request,
  git: Git,
  start: string,
  captured: Omit<Replay, 'baseline' | 'sourceDirty'>,
): Promise<Replay> {
  const sourceDirty = captured.changes.length > 0;
  const moved = start !== head && sourceDirty;
  const tree = moved ? await moveOnto(git, start, head, captured.tree) : captured.tree;
  const changes = moved ? await diffTrees(git, start, tree) : captured.changes;
  const message = `Uncommitted work of the source checkout\n\n${TRAILER}: ${runId}\n`;
  // Unsigned: a create must not ask for a passphrase.
  const committer = { env: fillIdentity(gitConfig, git.env), sign: false };
  const baseline = changes.length > 0 ? await writeCommit(git, { tree, parents: [start], message }, committer) : null;
  return { ...captured, baseline, tree, changes, sourceDirty };
}

async function takeSnapshot(
  request: Request,
  git: Git,
  top: string,
  scratch: string,
): Promise<{ snapshot: Snapshot; job: SnapshotJob }> {
  const { source, head } = request;
  for (let attempt = 1; ; attempt++) {
    const job = newJob(request, top, scratch);
    try {
      const snapshot = await snapshotCheckout({ git, gitDir: source.gitDir, prefix: '' }, head, job);
      const own = findOwnRecord(source);
      if (!own?.blocks.length) return { snapshot, job };
      const tree = await stripBlocks(git, own, head, snapshot.tree, scratch);
      return { snapshot: { ...snapshot, tree, changes: await diffTrees(git, head, tree) }, job };
    } catch (cause) {
      if (!hasCode(cause, 'GIT_FAILED', 'ENOENT')) throw cause;
      if (attempt < ATTEMPTS) continue;
      throw new CoppiceError(
        'REPLAY_FAILED',
        `The source's uncommitted work could not be captured: ${messageOf(cause)}`,
        {
          hint: 'Mend that, list the path in replay.exclude, or start from the last commit with --no-replay.',
          cause,
        },
      );
    }
  }
}

function newJob({ source, config, gitConfig }: Request, top: string, scratch: string): SnapshotJob {
  return {
    top,
    scratch,
    limits: config.replay,
    identity: fillIdentity(gitConfig, source.git.env),
    isSidecar: sourceSidecarMatcher(source, config),
    isExcluded: matcherFor(config.replay.exclude),
    withSubmodules: config.submodules !== 'none',
    untracked: { paths: new Set(), bytes: 0 },
    excluded: [],
    nestedRepositories: [],
    unreadable: [],
    submoduleBaselines: new Map(),
  };
}

async function moveOnto(git: Git, start: string, head: string, work: string): Promise<string> {
  const { clean, tree, conflicts } = await mergeTrees(git, { base: head, ours: start, theirs: work });
  if (clean) return tree;
  throw new CoppiceError(
    'REPLAY_FAILED',
    `The uncommitted work conflicts with the starting point in ${listNames(conflicts)}.`,
    {
      hint: 'Leave out --replay to start without it, or leave out --from to start at your HEAD.',
      files: conflicts,
    },
  );
}

function describeLeftOut({ nestedRepositories, excluded, unreadable }: SnapshotJob): string[] {
  const groups: [string[], string][] = [
    [nestedRepositories, 'each is a repository of its own'],
    [excluded, 'replay.exclude matches'],
    [unreadable, 'it cannot be read'],
  ];
  return groups.flatMap(([paths, why]) =>
    paths.length > 0 ? [`Not replayed, because ${why}: ${listNames(paths)}.`] : [],
  );
}
