// The worktrees as doctor finds them: by their files alone, and also when the files that usually prove ownership are damaged.

import { basename, join } from 'node:path';
import { hasCode, isPresent, readIfPresent, realPath, statIfPresent } from '@coppice/core';
import {
  branchOf,
  type Git,
  listLooseRefs,
  listRefs,
  listRegistrations,
  readGitLink,
  readHeadBranch,
  readRegistration,
} from '@coppice/git';
import {
  branchKey,
  type Clone,
  equipmentRecords,
  isLockedByUser,
  locateWorktree,
  readMark,
  STORED,
  storedFile,
  type WorktreeRecord,
  worktreePath,
  worktreeRecords,
} from '@coppice/store';
import { ifGitFails } from '../equipment/fallbacks.ts';
import { mayBeHeld } from './problem.ts';

export interface Examined {
  branch: string;
  path: string;
  gitDir: string;
  /** Undefined if it is damaged. */
  record: WorktreeRecord | undefined;
}

export async function listExamined(clone: Clone): Promise<Examined[]> {
  const { records, unreadable } = worktreeRecords.list(clone);
  // One that is being made or removed is not whole, and is not damaged either.
  const settled = records.filter(
    ({ phase, branch }) => phase === 'ready' || (phase === 'removing' && !mayBeHeld(clone, branch)),
  );
  const found = settled.flatMap((record) => findRecorded(clone, record) ?? []);
  for (const { key, error } of unreadable) {
    const one = hasCode(error, 'RECORD_UNREADABLE') ? await findByKey(clone, key) : undefined;
    if (one) found.push(one);
  }
  return found;
}

export async function findExamined(clone: Clone, branch: string | null | undefined): Promise<Examined | undefined> {
  return (await listExamined(clone)).find((one) => one.branch === branch);
}

/** Null if HEAD is detached, or too damaged for git to read. */
export function readBranchOf({ git }: Clone, { gitDir }: Pick<Examined, 'gitDir'>): Promise<string | null> {
  return readHeadBranch(git, gitDir).catch(ifGitFails(null));
}

/** Names the git directory and the work tree outright, since the links between them may be what is damaged. */
export function gitOf({ git }: Clone, { path, gitDir }: Pick<Examined, 'path' | 'gitDir'>): Git {
  return { ...git, cwd: path, gitDir, isTop: true };
}

/** The id in a registration's mark, unless that is damaged or gone. */
export function readWholeMark(gitDir: string): string | undefined {
  return /^[\w-]{10,}$/.exec(readMark(gitDir) ?? '')?.[0];
}

/** A key holds only a hash of its branch, so each name that the clone knows is tried. */
export async function findBranchOfKey(clone: Clone, key: string): Promise<string | undefined> {
  const heads = listRegistrations(clone.commonDir).map(({ gitDir }) => readIfPresent(join(gitDir, 'HEAD')) ?? '');
  const refs = [...listLooseRefs(clone.commonDir), ...heads.map((head) => head.slice('ref: '.length).trimEnd())];
  const recorded = [...equipmentRecords.list(clone).records, ...worktreeRecords.list(clone).records];
  const pick = (names: (string | null)[]): string | undefined =>
    names.find((name) => name !== null && branchKey(name) === key) ?? undefined;
  return (
    pick([...refs.map(branchOf), ...recorded.map(({ branch }) => branch)]) ??
    pick([...(await listRefs(clone.git, ['refs/heads'])).keys()].map(branchOf))
  );
}

function findRecorded(clone: Clone, record: WorktreeRecord): Examined | undefined {
  const { branch, path, registration } = record;
  const place = locateWorktree(clone, record);
  if (place.kind === 'present') return { branch, path: place.path, gitDir: place.gitDir, record };
  if (registration === null || record.commonDir !== clone.commonDir) return undefined;
  const gitDir = join(clone.commonDir, 'worktrees', registration);
  const isOwn = (readWholeMark(gitDir) ?? record.id) === record.id && wasMadeByCoppice(gitDir);
  return isOwn && mayBeLinked(path, gitDir) ? { branch, path, gitDir, record } : undefined;
}

async function findByKey(clone: Clone, key: string): Promise<Examined | undefined> {
  const branch = await findBranchOfKey(clone, key);
  if (branch === undefined) return undefined;
  for (const { gitDir, path: registered } of listRegistrations(clone.commonDir)) {
    if (![gitDir, registered ?? ''].some((name) => basename(name) === key) || !wasMadeByCoppice(gitDir)) continue;
    const path = [registered, worktreePath(clone, branch)].find((folder) => folder && mayBeLinked(folder, gitDir));
    if (path) return { branch, path, gitDir, record: undefined };
  }
  return undefined;
}

function wasMadeByCoppice(gitDir: string): boolean {
  const isLockedForRun = readRegistration(gitDir).lockReason !== undefined && !isLockedByUser(gitDir);
  return readMark(gitDir) !== undefined || isLockedForRun || isPresent(storedFile(STORED.origin, gitDir));
}

/** Its `.git` is a file that names this registration, or nothing, or was cut short. One that leads elsewhere was changed on purpose. */
function mayBeLinked(path: string, gitDir: string): boolean {
  if (!statIfPresent(join(path, '.git'))?.isFile()) return false;
  const link = readGitLink(path);
  return (
    link === undefined ||
    link === realPath(gitDir) ||
    (!isPresent(join(link, 'HEAD')) && realPath(gitDir).startsWith(link))
  );
}
