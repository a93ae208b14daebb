import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { allOf, CoppiceError, isInside, listFolder, listNames, statIfPresent } from '@coppice/core';
import { findOperation, type IndexListing, listIndex, readGitLink, readStatus, type Status } from '@coppice/git';
import { type Matcher, matcherFor, type WorktreeRecord } from '@coppice/store';
import { readEntriesIfAllowed } from '../sidecars/folders.ts';
import { sidecarMatcher } from '../sidecars/matcher.ts';
import type { LargeFile } from './large-files.ts';
import { hasGitEntry, withoutLinkedFolders } from './links.ts';
import { leaveOutLocalLinks } from './local-links.ts';
import { type Checkout, type PrivateGit, revealHiddenEdits, withPrivateIndex } from './private-index.ts';
import { readRefreshedStatus } from './refreshed-status.ts';
import { findUnreadableFolders } from './unreadable.ts';

/** What a scan finds in a worktree and its submodules. Paths are relative to the top of the worktree. */
export class Findings {
  /** What no tree will hold: ignored files, untracked sidecars, and whatever else git does not show. */
  leftOut: string[] = [];
  /** The links among those, which the run made and git would have taken. */
  localLinks: string[] = [];
  /** Repositories that the run made inside the worktree. A commit would hold only a pointer to each. */
  nestedRepositories: string[] = [];
  conflicts: string[] = [];
  /** Submodules in which a git command stopped halfway. */
  unfinished: string[] = [];
  /** What git said of each clean filter that failed. Its files were captured unfiltered. */
  filterFailures: string[] = [];
  largeFiles: LargeFile[] = [];
  /** The worktree and each of its submodules, with git on the private index. */
  checkouts: (Checkout & { git: PrivateGit })[] = [];
  /** How many files and folders were seen. */
  size = 0;
}

export interface ScanJob extends Findings {
  scratch: string;
  record: WorktreeRecord;
  /** As `core.fsmonitor`. */
  monitor?: string | undefined;
  isSidecar: Matcher;
  isCache: Matcher;
}

export interface Scan {
  /** On a copy of the index in which no flag hides an edit. */
  git: PrivateGit;
  /** `untracked` has only what a commit should take. */
  status: Status;
  submodules: Submodule[];
  /** The folders that hold tracked files. */
  folders: Set<string>;
}

export interface Submodule extends Checkout {
  /** Its path in its parent, and the commit that the parent's index has for it. */
  path: string;
  staged: string;
}

export function newScanJob(record: WorktreeRecord, scratch: string): ScanJob {
  const isCache = matcherFor(record.cachePatterns);
  return { ...new Findings(), scratch, record, isSidecar: sidecarMatcher(record), isCache };
}

/** Sorts out what one checkout holds. Writes to `job.scratch` alone. */
export async function scanCheckout(checkout: Checkout, job: ScanJob): Promise<Scan> {
  const { prefix } = checkout;
  const git = await withPrivateIndex(checkout, job.scratch);
  job.checkouts.push({ ...checkout, git });
  const monitor = prefix === '' ? job.monitor : undefined;
  const [firstStatus, [listing, unknown]] = await allOf([
    readRefreshedStatus({ ...checkout, git }, job.record.startCommit, { ignored: true, monitor }),
    // The gits of the other steps are started first.
    setImmediate()
      .then(() => listIndex(git, job.record.startCommit))
      .then((files) => [files, listUnknownEntries(git.cwd, files.folders)] as const),
  ]);
  const status =
    (await revealHiddenEdits(git, listing)).length > 0 ? await readStatus(git, { ignored: true }) : firstStatus;
  refuseUnreadable(checkout, status, job);
  job.size += listing.size + status.untracked.length + status.ignored.length;
  job.conflicts.push(...listing.unmerged.map((path) => prefix + path));
  const { repositories, special } = findReplacedFiles(git.cwd, status, listing);
  const replaced = new Set([...repositories, ...special]);
  const untracked = [...status.untracked, ...repositories.map((path) => `${path}/`)];
  const listed = new Set([...untracked, ...status.ignored]);
  const isKnown = (folder: string): boolean => listing.gitlinks.has(folder) || listed.has(`${folder}/`);
  for (const path of [...status.ignored, ...special, ...findGitEntries(git.cwd, unknown, isKnown)])
    job.leftOut.push(prefix + path);
  const links = await leaveOutLocalLinks({ ...checkout, git }, status, job);
  for (const path of links) for (const list of [job.leftOut, job.localLinks]) list.push(prefix + path);
  const withoutLinks = (paths: string[]): string[] => paths.filter((path) => !links.has(path));
  const committable: string[] = [];
  for (const path of withoutLinks(untracked)) {
    if (job.isSidecar(prefix + path)) job.leftOut.push(prefix + path);
    else if (path.endsWith('/')) job.nestedRepositories.push(prefix + path);
    else committable.push(path);
  }
  return {
    git,
    status: {
      ...status,
      staged: withoutLinks(status.staged),
      modified: withoutLinks(status.modified).filter((path) => !replaced.has(path)),
      deleted: [...new Set([...status.deleted, ...replaced])],
      untracked: committable,
    },
    folders: listing.folders,
    submodules: await findSubmodules(checkout, listing.gitlinks, job),
  };
}

function refuseUnreadable({ git, prefix }: Checkout, { complained, ignored }: Status, job: ScanJob): void {
  const skip: Matcher = (path) => ignored.includes(path) || job.isCache(prefix + path);
  const files = complained ? findUnreadableFolders(git.cwd, skip).map((path) => prefix + path) : [];
  if (files.length === 0) return;
  throw new CoppiceError('NOT_WRITABLE', `These folders cannot be read: ${listNames(files)}.`, {
    hint: 'Make them readable with chmod.',
    files,
  });
}

async function findSubmodules(parent: Checkout, gitlinks: Map<string, string>, job: ScanJob): Promise<Submodule[]> {
  const submodules: Submodule[] = [];
  for (const [path, staged] of gitlinks) {
    // What a link leads to is not in the worktree.
    if (withoutLinkedFolders(parent.git.cwd, [`${path}/.git`]).length === 0) continue;
    const git = { ...parent.git, cwd: join(parent.git.cwd, path) };
    const prefix = `${parent.prefix}${path}/`;
    const gitDir = readGitLink(git.cwd);
    if (!gitDir) {
      // Git does not look into the folder of a submodule that was never initialized.
      if (listFolder(git.cwd).length > 0) job.leftOut.push(prefix);
    } else if (!isInside(parent.gitDir, gitDir)) {
      (job.isSidecar(prefix) ? job.leftOut : job.nestedRepositories).push(prefix);
    } else {
      if (await findOperation(git, gitDir)) job.unfinished.push(prefix);
      submodules.push({ git, gitDir, prefix, path, staged });
    }
  }
  return submodules;
}

/**
 * What is not tracked in the tracked folders below `folder`, and could be or hide a `.git`. A folder's path ends in a
 * slash. Every folder is read, since no ctime proves that one is unchanged if the clock was set back.
 */
function listUnknownEntries(top: string, tracked: ReadonlySet<string>, folder = ''): string[] {
  return readEntriesIfAllowed(join(top, folder)).flatMap(({ name, isFolder }) => {
    const path = folder + name;
    if (name === '.git') return folder === '' ? [] : [path];
    if (!isFolder) return [];
    return tracked.has(path) ? listUnknownEntries(top, tracked, `${path}/`) : [`${path}/`];
  });
}

/**
 * Git passes over whatever is named `.git`, unless that is a whole repository in an untracked folder. Looks among
 * `entries`, and below them in each folder that is not `isKnown`.
 */
function findGitEntries(top: string, entries: readonly string[], isKnown: Matcher): string[] {
  return entries.flatMap((path) => {
    if (!path.endsWith('/')) return [path];
    return isKnown(path.slice(0, -1)) ? [] : findGitEntries(top, listUnknownEntries(top, new Set(), path), isKnown);
  });
}

type Replaced = { repositories: string[]; special: string[] };

/** Tracked files in whose place there is now what git cannot add: a repository, or a pipe or a socket. */
function findReplacedFiles(top: string, status: Status, { gitlinks }: IndexListing): Replaced {
  const { modified, deleted, untracked } = status;
  const paths = withoutLinkedFolders(top, [...modified, ...deleted]).filter((path) => !gitlinks.has(path));
  const isSpecial = (stats: Stats | undefined): boolean => stats !== undefined && (stats.isFIFO() || stats.isSocket());
  return {
    repositories: paths.filter(
      (path) => hasGitEntry(top, path) && !untracked.some((other) => other.startsWith(`${path}/`)),
    ),
    special: paths.filter((path) => isSpecial(statIfPresent(join(top, path)))),
  };
}
