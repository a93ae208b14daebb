import { CoppiceError, hasCode, listNames, messageOf } from '@coppice/core';
import { diffTrees, fillIdentity, type Git, type TreeChange } from '@coppice/git';
import { type CreateRequest, findOwnRecord, matcherFor } from '@coppice/store';
import { stripBlocks } from '../sidecars/clean-tree.ts';
import type { SnapshotJob } from './job.ts';
import { type Snapshot, snapshotCheckout } from './snapshot.ts';
import { type CacheCheck, cacheSnapshot, logFailure } from './snapshot-cache.ts';
import { sourceSidecarMatcher } from './source-rules.ts';
import { refuseMaskedRules } from './special-files.ts';
import { updateSnapshot } from './update-snapshot.ts';
import { confirmUnchanged, type Watch } from './watch.ts';

/** The source's files as a tree. */
export interface Taken {
  /** A tree-ish. */
  tree: string;
  changes: TreeChange[];
  untrackedCount: number;
  /** Whether the source has gitlinks, which need not be in any `.gitmodules`. */
  hasGitlinks: boolean;
  submoduleBaselines: ReadonlyMap<string, string>;
  /** The devices, FIFOs and sockets that git listed, which were left out. */
  special?: string[];
  warnings: string[];
}

/** The user may be editing: a file can vanish or grow between git's look at it and its read. */
const ATTEMPTS = 3;

/** Captures the source as it has been since `watch` began, and remembers the result for the next create. */
export async function takeSnapshot(
  request: CreateRequest,
  watch: Watch,
  scratch: string,
  check?: CacheCheck,
): Promise<Taken> {
  const { git } = watch;
  const takenAt = check?.startedAt ?? Date.now();
  const { snapshot, job, method } = await capture(request, git, scratch, check).catch(async (error: unknown) => {
    // A conflict, for one, may have lasted only for a moment.
    if (hasCode(error, 'REPLAY_FAILED')) await confirmUnchanged(watch, [], () => scratch);
    throw error;
  });
  const { tree, changes, hasGitlinks, untracked } = snapshot;
  const locked: string[] = [];
  // All at the end, since one git command can go through several submodules.
  for (const each of [...job.submodules, { watch, changes }]) {
    locked.push(...(await confirmUnchanged(each.watch, each.changes, () => scratch)));
    await refuseMaskedRules(each.watch, each.changes, job.special);
  }
  git.logger.debug({ snapshot: method }, 'captured the source');
  const found = { tree, changes, untrackedCount: job.untracked.paths.size, warnings: describeLeftOut(job) };
  // No stamp shows when a mask is taken off a file.
  if (untracked && job.special.length === 0 && !findOwnRecord(request.source))
    cacheSnapshot(request, { ...found, takenAt }, listAccountedFor(untracked, changes, job));
  const warnings = [...found.warnings, ...locked];
  return { ...found, warnings, hasGitlinks, submoduleBaselines: job.submoduleBaselines, special: job.special };
}

/**
 * Git passes over a file that vanishes after it was listed, so the snapshot does not hold once that is back. With an
 * excluded change of a tracked file it never holds, since the warning would outlast the change.
 */
function listAccountedFor(untracked: readonly string[], changes: readonly TreeChange[], job: SnapshotJob): string[] {
  const captured = new Set(changes.map(({ path }) => path));
  const found = untracked.filter((path) => captured.has(path) || !job.untracked.paths.has(path));
  return [...new Set([...found, ...job.excluded])];
}

interface Attempt {
  snapshot: Snapshot;
  job: SnapshotJob;
  method: 'updated' | 'new';
}

async function capture(request: CreateRequest, git: Git, scratch: string, check?: CacheCheck): Promise<Attempt> {
  return (check && (await tryUpdating(request, git, scratch, check))) ?? takeAnew(request, git, scratch);
}

async function tryUpdating(
  request: CreateRequest,
  git: Git,
  scratch: string,
  check: CacheCheck,
): Promise<Attempt | undefined> {
  const job = newJob(request, git.cwd, scratch);
  try {
    const snapshot = await updateSnapshot({ git, gitDir: request.source.gitDir, prefix: '' }, request.head, job, check);
    return snapshot && { snapshot, job, method: 'updated' };
  } catch (error) {
    if (mayPass(error)) return logFailure(git, error);
    throw error;
  }
}

async function takeAnew(request: CreateRequest, git: Git, scratch: string): Promise<Attempt> {
  const { source, head } = request;
  for (let attempt = 1; ; attempt++) {
    const job = newJob(request, git.cwd, scratch);
    try {
      const snapshot = await snapshotCheckout({ git, gitDir: source.gitDir, prefix: '' }, head, job);
      const own = findOwnRecord(source);
      if (!own?.blocks.length) return { snapshot, job, method: 'new' };
      const tree = await stripBlocks(git, own, head, snapshot.tree, scratch);
      return { snapshot: { ...snapshot, tree, changes: await diffTrees(git, head, tree) }, job, method: 'new' };
    } catch (cause) {
      if (!mayPass(cause)) throw cause;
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

function mayPass(error: unknown): boolean {
  return hasCode(error, 'GIT_FAILED', 'ENOENT');
}

function newJob({ source, config, gitConfig }: CreateRequest, top: string, scratch: string): SnapshotJob {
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
    refused: [],
    special: [],
    submodules: [],
    submoduleBaselines: new Map(),
  };
}

function describeLeftOut({ nestedRepositories, excluded, unreadable, refused }: SnapshotJob): string[] {
  const groups: [string[], string][] = [
    [nestedRepositories, 'each is a repository of its own'],
    [excluded, 'replay.exclude matches'],
    [unreadable, 'it cannot be read'],
    [refused, 'git cannot track it'],
  ];
  return groups.flatMap(([paths, why]) =>
    paths.length > 0 ? [`Not replayed, because ${why}: ${listNames(paths)}.`] : [],
  );
}
