// Finds the files of the source that changed during a run. Usually that is one `git status`, which shows nothing new.
//   1. The suspects: uncommitted files whose stamps differ, others that are uncommitted now, those that a move of
//      HEAD changed, and submodules that had uncommitted work.
//   2. Their content is compared with a commit of the checkout as it was, so a file that was only touched, committed or
//      stashed and popped does not count.
//   3. Each submodule among them is looked at in the same way.
import { join, relative, sep } from 'node:path';
import { isInside, isPresent, parentOf, randomId, withTemporaryFolder } from '@coppice/core';
import {
  changedPaths,
  diffTrees,
  GITLINK_MODE,
  type Git,
  readGitLink,
  readTree,
  readVersions,
  SCRATCH_COMMITTER,
  stagePaths,
  type Version,
  writeCommit,
  writeTree,
} from '@coppice/git';
import { type ChangedFile, endOfTick, gitIn, matcherFor, type Run, type SourceStart } from '@coppice/store';
import { readSourceStatus } from '../baseline/source-status.ts';
import { ABSENT, stampOf, statIfReadable } from './start.ts';
import { findDiffering } from './work.ts';

/** What changed in the source itself, or in one of its submodules. */
export interface CheckoutChanges {
  git: Git;
  /** Its path in the source with a slash; empty for the source itself. */
  prefix: string;
  /** HEAD when the run began, and now. */
  oldHead: string;
  head: string | null;
  /** A commit of its files when the run began. Unless that is `oldHead`, no ref may reach it. */
  before: string;
  changes: ChangedFile[];
  /** The files whose earlier content `before` lacks. */
  notKept: Set<string>;
}

export interface Looking {
  run: Run;
  since: number;
  copies: string;
}

/** Starts no process. */
export function listRestamped({ top, files }: SourceStart): SourceStart['files'] {
  return files.filter(({ path, stamp }) => stampOf(statIfReadable(join(top, path))) !== stamp);
}

export async function lookAtSource(start: SourceStart, looking: Looking, prefix = ''): Promise<CheckoutChanges[]> {
  const { top, head: oldHead, baseline, files } = start;
  const git = gitIn(looking.run.clone, top);
  const restamped = listRestamped(start);
  const status = await readSourceStatus(looking.run.clone, top, {
    anyOid: looking.run.record.startCommit,
    insideSubmodules: true,
  });
  const { head } = status;
  const dirty = new Set(changedPaths(status));
  const stamped = new Set(files.filter(({ stamp }) => stamp !== 'folder').map(({ path }) => path));
  const moved = head ? await diffTrees(git, prefix ? (baseline ?? oldHead) : oldHead, head) : [];
  const isSuspect = suspicionFor(start, looking, prefix);
  // A submodule whose work was undone is clean now, and its stamp shows nothing.
  const folders = files.filter(({ stamp }) => stamp === 'folder');
  const others = [...new Set([...dirty, ...[...moved, ...folders].map(({ path }) => path)])].filter(
    (path) => !stamped.has(path),
  );
  const suspects = [...new Set([...restamped.map(({ path }) => path), ...others.filter(isSuspect)])];
  if (suspects.length === 0) return [];

  const before = baseline ?? (await commitCopies(git, start, looking.copies));
  const versions = await readVersions(git, before, suspects);
  const unknown = new Map(restamped.filter(({ isKept }) => !isKept).map(({ path, stamp }) => [path, stamp]));
  const submodules = [...versions].filter(([path, { mode }]) => mode === GITLINK_MODE && readGitLink(join(top, path)));
  const differing = await findDiffering(git, versions);
  const deletedByMove = new Set(moved.filter((change) => change.status === 'deleted').map(({ path }) => path));
  // A file that a sparse checkout leaves out is absent without having been deleted.
  const isLeftOut = (path: string): boolean => !stamped.has(path) && !dirty.has(path) && !deletedByMove.has(path);
  const changes = suspects.sort().flatMap((path): ChangedFile[] => {
    if (submodules.some(([other]) => other === path)) return [];
    const was = unknown.has(path) ? unknown.get(path) !== ABSENT : versions.has(path);
    const stats = statIfReadable(join(top, path));
    if (!stats || (stats.isDirectory() && !path.endsWith('/')))
      return was && !isLeftOut(path) ? [{ path, status: 'deleted' }] : [];
    if (!was) return [{ path, status: 'added' }];
    return unknown.has(path) || differing.has(path) ? [{ path, status: 'modified' }] : [];
  });
  const isExcluded = matcherFor(start.excluded);
  const notKept = new Set(suspects.filter((path) => unknown.has(path) || isExcluded(prefix + path)));
  const found = changes.length > 0 ? [{ git, prefix, oldHead, head, before, changes, notKept }] : [];
  for (const [path, version] of submodules) {
    const inner = describeSubmodule(looking.run, start, path, version);
    found.push(...(await lookAtSource(inner, looking, `${prefix}${path}/`)));
  }
  return found;
}

/** For a path that has no stamp. One that the create left out is uncommitted all along, so its times decide. */
function suspicionFor(
  { top, excluded }: SourceStart,
  { run, since }: Looking,
  prefix: string,
): (path: string) => boolean {
  const { home } = run.clone.context;
  const own = [home, run.record.path].filter((folder) => isInside(top, folder) && folder !== top);
  const ownFolders = own.map((folder) => `${relative(top, folder).replaceAll(sep, '/')}/`);
  const [isSidecar, isExcluded] = [matcherFor(run.record.sidecarPatterns), matcherFor(excluded)];
  const isNew = (time: number | undefined): boolean => time !== undefined && endOfTick(time) >= since;
  const hasNewFolder = (path: string): boolean =>
    path !== '' && (isNew(statIfReadable(join(top, path))?.ctimeMs) || hasNewFolder(parentOf(path)));
  return (path) => {
    if (isSidecar(prefix + path) || ownFolders.some((folder) => path.startsWith(folder))) return false;
    const stats = statIfReadable(join(top, path));
    // A repository of its own counts when it appears, and not whenever someone works in it.
    if (path.endsWith('/')) return isNew(statIfReadable(join(top, path, '.git'))?.birthtimeMs);
    if (!stats)
      return !isExcluded(prefix + path) && (isNew(statIfReadable(top)?.ctimeMs) || hasNewFolder(parentOf(path)));
    if (stats.isDirectory() || isNew(stats.ctimeMs)) return true;
    // The rename of a folder leaves the times of its files alone.
    return prefix === '' && !isExcluded(path) && stats.isFile() && hasNewFolder(parentOf(path));
  };
}

/** HEAD as it was, with the copies of the uncommitted files on top. */
async function commitCopies(git: Git, { top, head, files }: SourceStart, copies: string): Promise<string> {
  const kept = files.filter(({ isKept }) => isKept).map(({ path }) => path);
  if (kept.length === 0) return head;
  return withTemporaryFolder(async (scratch) => {
    const indexFile = join(scratch, `index-${randomId()}`);
    const own = { ...git, cwd: isPresent(copies) ? copies : scratch, gitDir: readGitLink(top), indexFile };
    await readTree(own, head);
    await stagePaths(own, kept);
    const content = {
      tree: await writeTree(own),
      parents: [head],
      message: 'Uncommitted work of the source checkout\n',
    };
    return writeCommit(git, content, SCRATCH_COMMITTER);
  });
}

/** A baseline's entry for a submodule with uncommitted work names a commit of that work. */
function describeSubmodule(run: Run, parent: SourceStart, path: string, { oid }: Version): SourceStart {
  const top = join(parent.top, path);
  const hasWork = parent.baseline !== null && run.record.submoduleBaselines.includes(readGitLink(top) ?? '');
  return { top, head: hasWork ? `${oid}^` : oid, baseline: hasWork ? oid : null, files: [], excluded: parent.excluded };
}
