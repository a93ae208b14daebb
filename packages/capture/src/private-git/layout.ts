// A sandboxed run has a git directory of its own, which is mounted over the clone's. Its folder in the store holds:
//   git/           that directory: copies of the config, hooks and refs, the run's registration, and its new objects
//   git/coppice-objects/   hard links to the clone's objects, read-only in the sandbox
//   refs           the clone's refs as they were copied, to tell which ones the run changed
//   programs/      git's own programs, behind the guard against pushing a baseline
//   scratch/       for the holder of its lock
//   state.json
// The repositories of submodules are the run's own anyway, so they stay in the clone's registration.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { deleteTree, ignoreCodes, isPresent, randomId, readRecord, replaceRecord } from '@coppice/core';
import { type Git, listRegistrations, withoutLazyFetch } from '@coppice/git';
import { withShortLock } from '@coppice/lease';
import {
  type Clone,
  type Found,
  locateWorktree,
  type PrivateGitState,
  readMark,
  STORED,
  storedFile,
  type WorktreeRecord,
} from '@coppice/store';
import { gitAt } from '../tree/submodule-repositories.ts';

export const BORROWED_OBJECTS = 'coppice-objects';

/** As much of a worktree's record as it takes to save the work of its private directory. */
export type Owner = Pick<WorktreeRecord, 'id' | 'branch' | 'registration' | 'initialCommit'> &
  Partial<Pick<WorktreeRecord, 'createdAt'>>;

export interface PrivateDirectory {
  clone: Clone;
  record: Owner;
  folder: string;
  /** What the run sees as the clone's git directory. */
  commonDir: string;
  /** The run's registration in that. */
  gitDir: string;
  /** The worktree's registration in the clone; undefined if that is gone. */
  cloneGitDir: string | undefined;
  /** For commands on its refs and objects, and on the run's HEAD. */
  git: Git;
}

export function privateFolders({ store }: Clone): string {
  return join(store, 'private-git');
}

/** False inside the sandbox, where the private directory is the clone. */
export function hasPrivateGit({ clone, record }: { clone: Clone; record: Pick<Owner, 'id'> }): boolean {
  return isPresent(join(privateFolders(clone), record.id)) && !isPresent(join(clone.commonDir, BORROWED_OBJECTS));
}

export function describePrivate(clone: Clone, record: Owner, cloneGitDir?: string, name = record.id): PrivateDirectory {
  const folder = join(privateFolders(clone), name);
  const commonDir = join(folder, 'git');
  // Doctor may have registered the worktree anew, under another name.
  const marked = listRegistrations(commonDir).find((one) => readMark(one.gitDir) === record.id);
  const gitDir = marked?.gitDir ?? join(commonDir, 'worktrees', record.registration ?? record.id);
  // A fetch would start the programs that the run's config names.
  const git = withoutLazyFetch({ ...gitAt(clone.git, gitDir), cwd: folder });
  return { clone, record, folder, commonDir, gitDir, cloneGitDir, git };
}

/** Commands, readers and endings all come here, with or without the lease, and one at a time. */
export function withPrivate<T>({ clone, record }: Found, step: (own: PrivateDirectory) => Promise<T>): Promise<T> {
  const request = { runId: record.runId, purpose: "copying a sandboxed run's commits" };
  return withShortLock(join(clone.store, 'locks', `git-${record.id}`), request, () =>
    step(describePrivate(clone, record, locateWorktree(clone, record).gitDir)),
  );
}

/** A lost or damaged state makes everything look new, which costs time and loses nothing. */
export function readState({ clone, record }: Pick<PrivateDirectory, 'clone' | 'record'>): PrivateGitState {
  const file = storedFile(STORED.privateGit, clone.store, record.id);
  const stamps = { refs: '', files: '', cloneFiles: '', config: '' };
  const unknown = { ...stamps, branch: '', runId: '', tip: null, isUsed: true, saved: null, warnings: [], reads: [] };
  return ignoreCodes(['RECORD_UNREADABLE'], () => readRecord(file, STORED.privateGit)) ?? unknown;
}

export function saveState(own: PrivateDirectory, change: Partial<PrivateGitState>): void {
  replaceRecord(join(own.folder, 'state.json'), STORED.privateGit, { ...readState(own), ...change });
}

export function addWarning(own: PrivateDirectory, warning: string): void {
  saveState(own, { warnings: [...new Set([...readState(own).warnings, warning])] });
}

/** `steps` get a new, empty folder. What a crash leaves of one goes with the private directory. */
export async function withScratch<T>({ folder }: PrivateDirectory, steps: (scratch: string) => Promise<T>): Promise<T> {
  const scratch = join(folder, 'scratch', randomId());
  mkdirSync(scratch, { recursive: true });
  try {
    return await steps(scratch);
  } finally {
    deleteTree(scratch);
  }
}
