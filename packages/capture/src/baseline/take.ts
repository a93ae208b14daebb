import { CoppiceError, hasCode, listNames, messageOf, printable } from '@coppice/core';
import { diffTrees, isFileMode, readConfig, type TreeChange } from '@coppice/git';
import { type CreateRequest, findOwnRecord } from '@coppice/store';
import { stripBlocks } from '../sidecars/clean-tree.ts';
import { tryFilters } from '../tree/filters.ts';
import { SnapshotJob } from './job.ts';
import { type Files, type Snapshot, snapshotCheckout } from './snapshot.ts';
import { type CacheCheck, cacheSnapshot } from './snapshot-cache.ts';
import { replayFailed } from './source-rules.ts';
import { refuseMaskedRules } from './special-files.ts';
import { updateSnapshot } from './update-snapshot.ts';
import { confirmUnchanged, type Watch } from './watch.ts';

/** The source's files as a tree. */
export interface CapturedSource extends Files {
  untrackedCount: number;
  /** Whether the source has gitlinks, which need not be in any `.gitmodules`. */
  hasGitlinks: boolean;
  submoduleBaselines: ReadonlyMap<string, string>;
  /** The devices, FIFOs and sockets that git listed, which were left out. */
  special?: string[];
  warnings: string[];
}

/** The user may be editing: a file can vanish or grow between git's listing it and reading it. */
const ATTEMPTS = 3;

/** Captures the source as it has been since `watch` began, and caches the result for the next create. */
export async function takeSnapshot(
  request: CreateRequest,
  watch: Watch,
  scratch: string,
  check?: CacheCheck,
): Promise<CapturedSource> {
  const takenAt = check?.startedAt ?? Date.now();
  const { snapshot, job, method } = await capture(request, watch, scratch, check).catch(async (error: unknown) => {
    // A conflict, for one, may have lasted only for a moment.
    if (hasCode(error, 'REPLAY_FAILED')) await confirmUnchanged(watch, [], () => scratch);
    throw error;
  });
  const { tree, changes, hasGitlinks, untracked } = snapshot;
  const busyWarnings: string[] = [];
  // The cached snapshot's files have passed their filters.
  const tried = new Set(check?.unchanged.map(({ path, oid }) => oid + path));
  const isUntried = ({ path, mode, oid }: TreeChange): boolean => isFileMode(mode) && !tried.has(oid + path);
  // All at the end, since one git command can go through several submodules.
  for (const each of [...job.submodules, { watch, changes }]) {
    busyWarnings.push(...(await confirmUnchanged(each.watch, each.changes, () => scratch)));
    await refuseMaskedRules(each.watch, each.changes, job.special);
    const files = each.changes.filter(isUntried).map(({ path }) => path);
    const config = each.watch === watch || files.length === 0 ? request.gitConfig : await readConfig(each.watch.git);
    const [failure] = await tryFilters(each.watch.git, config, files, scratch);
    const message = `A clean filter failed, so files would be replayed unfiltered (${printable(failure ?? '')}).`;
    if (failure) throw replayFailed(message, 'Mend the filter, list those files in replay.exclude', []);
  }
  watch.git.logger.debug({ snapshot: method }, 'captured the source');
  const found = { tree, changes, untrackedCount: job.untracked.paths.size, warnings: describeLeftOut(job) };
  // A file that a device, FIFO or socket hides has the same stamp once it is back, so such a snapshot is not cached.
  if (untracked && job.special.length === 0 && !findOwnRecord(request.source))
    cacheSnapshot(request, { ...found, takenAt }, listExpectedUntracked(untracked, changes, job));
  const warnings = [...found.warnings, ...busyWarnings];
  return { ...found, warnings, hasGitlinks, submoduleBaselines: job.submoduleBaselines, special: job.special };
}

/**
 * The paths that git must list as untracked for the cached snapshot to be reused. A file that vanished before it was
 * read is not among them. An excluded tracked file is, so that its warning is never repeated from the cache.
 */
function listExpectedUntracked(untracked: string[], changes: TreeChange[], job: SnapshotJob): string[] {
  const captured = new Set(changes.map(({ path }) => path));
  const found = untracked.filter((path) => captured.has(path) || !job.untracked.paths.has(path));
  return [...new Set([...found, ...job.excluded])];
}

type Attempt = { snapshot: Snapshot; job: SnapshotJob; method: 'updated' | 'new' };

/** Updates the cached snapshot if that can be done, and otherwise takes a new one. */
async function capture(request: CreateRequest, watch: Watch, scratch: string, check?: CacheCheck): Promise<Attempt> {
  const { git, head } = watch;
  // Attempt 0 is the update.
  for (let attempt = check ? 0 : 1; ; attempt++) {
    const job = new SnapshotJob(request, scratch);
    try {
      if (check && attempt === 0) {
        const snapshot = await updateSnapshot(watch, job, check);
        if (snapshot) return { snapshot, job, method: 'updated' };
        continue;
      }
      const snapshot = await snapshotCheckout(watch, job);
      const own = findOwnRecord(request.source);
      if (own?.blocks.length) {
        snapshot.tree = await stripBlocks({ git, record: own, scratch }, head, snapshot.tree);
        snapshot.changes = await diffTrees(git, head, snapshot.tree);
      }
      return { snapshot, job, method: 'new' };
    } catch (cause) {
      if (!hasCode(cause, 'GIT_FAILED', 'ENOENT')) throw cause;
      git.logger.debug({ attempt, error: messageOf(cause) }, 'could not capture the source');
      if (attempt < ATTEMPTS) continue;
      const hint = 'Mend that, list the path in replay.exclude, or start from the last commit with --no-replay.';
      const message = `The source's uncommitted work could not be captured: ${messageOf(cause)}`;
      throw new CoppiceError('REPLAY_FAILED', message, { hint, cause });
    }
  }
}

function describeLeftOut({ nestedRepositories, excluded, unreadable, refused }: SnapshotJob): string[] {
  const groups: [string[], string][] = [
    [nestedRepositories, 'each is a repository of its own'],
    [excluded, 'replay.exclude matches'],
    [unreadable, 'it cannot be read'],
    [refused, 'git cannot track it'],
  ];
  const found = groups.filter(([paths]) => paths.length > 0);
  return found.map(([paths, why]) => `Not replayed, because ${why}: ${listNames(paths)}.`);
}
