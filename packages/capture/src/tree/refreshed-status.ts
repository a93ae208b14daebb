// `git status` on a private index, which then has the stat data that git found.
// With a file monitor, git looks only at the files that were reported since it last wrote the index. The user's index
// is never written, so Coppice keeps one of its own:
//   1. Copy the kept index, and give it the entries that the real one has gained or lost. If there is none to keep
//      up, begin with the real one.
//   2. Run `git status` on the copy. If the daemon has been restarted, git looks at every file.
//   3. Keep the copy for the next time. If anything goes wrong, read without the monitor.
import { renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isPresent, messageOf, randomId, removeFile, throwIfAborted, withTemporaryFolder } from '@coppice/core';
import {
  copyIndex,
  diffIndexes,
  foldersOf,
  isPlainIndexFile,
  readStatus,
  type Status,
  setEntries,
  withMonitor,
  withUntrackedCache,
} from '@coppice/git';
import type { CreateRequest } from '@coppice/store';
import { hasGitEntry } from './links.ts';
import {
  chooseMonitor,
  endOwnDaemon,
  markFor,
  monitoredIndex,
  noteMonitor,
  OWN_DAEMON,
  readMonitor,
  stopDaemonOfOldFolder,
} from './monitor.ts';
import { type Checkout, type PrivateGit, withPrivateIndex } from './private-index.ts';

export type PrivateCheckout = Checkout & { git: PrivateGit };
type Options = { ignored?: boolean; monitor?: string | undefined };

/** Git reads each file whose entry was replaced, so with more of them a look at every file is quicker. */
const MOST_EDITS = 1000;
/** A daemon that is paused never answers. */
const LONGEST_WAIT_MS = 10_000;
/** A run that ends sooner would gain nothing from its monitor. */
const START_AFTER_MS = 2000;

export async function readRefreshedStatus(
  checkout: PrivateCheckout,
  anyOid: string,
  options: Options,
): Promise<Status> {
  const { git } = checkout;
  const { ignored = false, monitor } = options;
  if (monitor !== undefined) {
    try {
      return await readMonitored(checkout, anyOid, monitor, ignored);
    } catch (error) {
      throwIfAborted(git.signal);
      git.logger.debug({ why: messageOf(error) }, 'the file monitor is not used');
    }
  }
  return readStatus(git, { ignored, refresh: true });
}

/** If the settings ask for it, has git's daemon watch a new worktree. Its first look at the files is on nobody's time. */
export async function startMonitorSoon(
  request: CreateRequest,
  checkout: Checkout,
  isHeld: () => boolean,
): Promise<void> {
  // A hook may be a script in the tree, which the run can change.
  if ((await chooseMonitor(request)) !== OWN_DAEMON) return;
  const { git, gitDir } = checkout;
  noteMonitor(gitDir, OWN_DAEMON);
  const { ino } = statSync(gitDir);
  const start = async (scratch: string): Promise<void> => {
    // In a released worktree, a prune would take this git for someone at work.
    if (!readMonitor(gitDir) || statSync(gitDir).ino !== ino || !isHeld()) return;
    await readMonitored(
      { ...checkout, git: await withPrivateIndex(checkout, scratch) },
      request.head,
      OWN_DAEMON,
      false,
    );
  };
  const log = (error: unknown): void => git.logger.debug({ why: messageOf(error) }, 'the file monitor did not start');
  setTimeout(() => withTemporaryFolder(start).catch(log), START_AFTER_MS).unref();
}

async function readMonitored(
  checkout: PrivateCheckout,
  anyOid: string,
  monitor: string,
  ignored: boolean,
): Promise<Status> {
  const { git, gitDir } = checkout;
  if (!isPlainIndexFile(git.indexFile, anyOid)) throw new Error('the index has submodules, conflicts or flags');
  const kept = monitoredIndex(gitDir);
  const [copy, draft] = [`${git.indexFile}.${randomId()}.tmp`, `${kept}.${randomId()}.tmp`];
  // Node 20 may collect an `AbortSignal.timeout` that only `any` refers to, which then never fires.
  const overdue = new AbortController();
  const timer = setTimeout(() => overdue.abort(), LONGEST_WAIT_MS).unref();
  const signal = AbortSignal.any([overdue.signal, ...(git.signal ? [git.signal] : [])]);
  const monitored = { ...withMonitor(git, monitor), indexFile: copy, signal, env: { ...git.env, ...markFor(gitDir) } };
  try {
    if (monitor === OWN_DAEMON) await stopDaemonOfOldFolder(git, gitDir);
    // 1.
    const found = copyIndex(kept, copy) ? diffIndexes(copy, git.indexFile, anyOid) : undefined;
    const edits = found && found.length <= MOST_EDITS ? found : undefined;
    if (edits) await setEntries(monitored, edits);
    else copyIndex(git.indexFile, copy);
    // 2.
    // The list in the user's index may be stale, and git does not keep one up while it lists ignored files.
    const reader = edits && !ignored ? withUntrackedCache(monitored) : monitored;
    const began = statSync(copy).ctimeMs;
    const status = await readStatus(reader, { ignored, refresh: true });
    // Git would not complain again of a folder that it could not read.
    if (status.complained) throw new Error('git complained');
    if (!ignored && hasStaleRepository(git.cwd, status)) throw new Error('a nested repository came or went');
    // Git keeps its list for a folder that is moved away, if an empty one takes its place.
    if (!ignored && !status.untracked.every((path) => isPresent(join(git.cwd, path))))
      throw new Error('an untracked file is not there');
    // 3.
    // Git trusts a folder that is older than the index, though it may have changed again just after git read it.
    copyIndex(copy, draft, began);
    renameSync(draft, kept);
    renameSync(copy, git.indexFile);
    git.logger.debug({ path: git.cwd, continued: edits !== undefined }, 'used the file monitor');
    return status;
  } catch (error) {
    removeFile(kept);
    throw error;
  } finally {
    clearTimeout(timer);
    for (const file of [copy, `${copy}.lock`, draft]) removeFile(file);
    // The worktree may have been removed just before this git started a daemon for it.
    if (readMonitor(gitDir) === undefined) endOwnDaemon(gitDir);
  }
}

/** Git keeps its list of a folder's untracked files when a `.git` comes or goes there. It keeps none with `ignored`. */
function hasStaleRepository(top: string, { untracked }: Status): boolean {
  // The path of a repository ends in a slash, so its own folder is among these.
  const listed = new Set(untracked);
  return [...foldersOf(untracked)].some((folder) => hasGitEntry(top, folder) !== listed.has(`${folder}/`));
}
