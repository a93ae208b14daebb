import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CoppiceError, isPresent, listFolder, readIfPresent, realPath, removeFile, statIfPresent } from '@coppice/core';
import { listRegistrations, readGitLink, readRegistration, setLockReason } from '@coppice/git';
import type { Clone } from '../clone/clone.ts';
import { worktreePath } from '../clone/layout.ts';
import { worktreeRecords } from '../clone/records.ts';
import type { Source } from '../clone/source.ts';
import type { WorktreeRecord } from '../formats/branch.ts';

/** The folder and the registration point at each other, and the registration is the one made for this record. */
export interface Present {
  kind: 'present';
  path: string;
  gitDir: string;
}

/** No folder of this clone's is there. `gitDir` is the registration, if that is left. */
export interface Missing {
  kind: 'missing';
  gitDir: string | undefined;
  /** Its parent folder is gone too, so it may still exist: in another container, or on an unplugged disk. */
  unseen: boolean;
}

/** A folder with content is there, and nothing proves whose it is. */
export interface Broken {
  kind: 'broken';
  gitDir: string | undefined;
  why: string;
}

export type Place = Present | Missing | Broken;

/** Git reuses the names of registrations, so each of Coppice's holds the id of its record in this file. */
const ID_FILE = 'coppice-id';
/** Identifies the worktree's parent folder. Another container may have another folder at the same path. */
const PARENT_FILE = 'coppice-parent';
const LOCK_PREFIX = 'coppice run ';

/** Decides whether a folder is Coppice's, before any adoption or deletion. Starts no process. */
export function locateWorktree(clone: Clone, record: WorktreeRecord): Place {
  const gitDir = findRegistration(clone, record);
  // `git worktree move` updates the registration and knows nothing of the record. A move of the home updates neither.
  const candidates = gitDir
    ? [record.path, readRegistration(gitDir).path ?? record.path, worktreePath(clone, record.branch)]
    : [];
  const path = candidates.find(
    (folder) => statIfPresent(folder)?.isDirectory() && readGitLink(folder) === realPath(gitDir ?? ''),
  );
  if (gitDir && path) return { kind: 'present', path, gitDir };

  const stats = statIfPresent(record.path);
  if (!stats || (stats.isDirectory() && listFolder(record.path).length === 0))
    return { kind: 'missing', gitDir, unseen: gitDir !== undefined && !seesParent(gitDir) };
  const why = gitDir ? 'its .git file is gone or was replaced' : 'its registration is gone';
  if (record.commonDir === clone.commonDir) return { kind: 'broken', gitDir, why };
  // A copy of a clone has copies of its records, and the folders that they name belong to the original.
  const link = readGitLink(record.path);
  if (link && isPresent(link)) return { kind: 'missing', gitDir, unseen: false };
  return { kind: 'broken', gitDir, why: `the clone was moved here from ${record.commonDir}` };
}

/** A held worktree that this process cannot see counts as present, since its holder may see it. */
export function effectivePlace(place: Place, isHeld: boolean): Place['kind'] {
  return isHeld && place.kind === 'missing' && place.unseen ? 'present' : place.kind;
}

export function worktreeBroken({ path, branch }: WorktreeRecord, { why }: Broken): CoppiceError {
  return new CoppiceError('WORKTREE_BROKEN', `${path} cannot be shown to be this clone's worktree: ${why}.`, {
    hint: 'Nothing in it was touched. Run `coppice doctor --fix`, or move the folder away.',
    path,
    branch,
  });
}

export function markRegistration(gitDir: string, id: string): void {
  writeFileSync(join(gitDir, ID_FILE), id);
  writeFileSync(join(gitDir, PARENT_FILE), identifyParent(gitDir) ?? '');
}

/** The id of the record that a registration was made for; undefined for a foreign one. */
export function readMark(gitDir: string): string | undefined {
  return readIfPresent(join(gitDir, ID_FILE));
}

export function lockReasonFor(runId: string): string {
  return `${LOCK_PREFIX}${runId}`;
}

/** Locks the registration against other tools for a run, or unlocks it. A lock that the user set stays as it is. */
export function lockRegistration(gitDir: string, runId: string | undefined): void {
  if (!isLockedByUser(gitDir)) setLockReason(gitDir, runId && lockReasonFor(runId));
}

export function isLockedByUser(gitDir: string): boolean {
  return readRegistration(gitDir).lockReason?.startsWith(LOCK_PREFIX) === false;
}

/** Removes the locks that a killed git leaves in a worktree's git directory. */
export function clearGitLocks(gitDir: string): void {
  for (const name of ['index.lock', 'HEAD.lock', 'ORIG_HEAD.lock', 'reftable/tables.list.lock'])
    removeFile(join(gitDir, name));
}

function findRegistration({ commonDir }: Clone, { id, registration }: WorktreeRecord): string | undefined {
  // The lock's reason is the first thing that git writes, so it finds a registration that was cut off at any point.
  if (registration === null) {
    return listRegistrations(commonDir).find(({ lockReason }) => lockReason === lockReasonFor(id))?.gitDir;
  }
  const gitDir = join(commonDir, 'worktrees', registration);
  return readMark(gitDir) === id ? gitDir : undefined;
}

function seesParent(gitDir: string): boolean {
  const now = identifyParent(gitDir);
  // Format 1 allows a registration without that file.
  return now !== undefined && now === (readIfPresent(join(gitDir, PARENT_FILE)) ?? now);
}

/** By inode and birth time. A device's number changes with a reboot. */
function identifyParent(gitDir: string): string | undefined {
  const { path } = readRegistration(gitDir);
  const stats = path === undefined ? undefined : statIfPresent(dirname(path));
  return stats && `${stats.ino} ${Math.floor(stats.birthtimeMs)}`;
}

/** The record of the source itself, when one run starts another from its worktree. */
export function findOwnRecord({ clone, gitDir }: Source): WorktreeRecord | undefined {
  const id = readMark(gitDir);
  return id === undefined ? undefined : worktreeRecords.list(clone).records.find((record) => record.id === id);
}
