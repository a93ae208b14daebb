import { join } from 'node:path';
import { findRepositories, gitAt, rescuedFolder } from '@coppice/capture';
import { formatAge, listOwnFolders, statIfPresent } from '@coppice/core';
import { branchOf, listDatedRefs, listRefs, listRegistrations, updateRefs } from '@coppice/git';
import {
  branchKey,
  branchKeyOfSavedRef,
  type Clone,
  COPPICE_REFS,
  readMark,
  readSavedBranch,
  worktreeIdOfPin,
  worktreeRecords,
} from '@coppice/store';
import { keep, keepOnFailure, type PruneJob, removeAndList } from './job.ts';
import { pruneLeftover } from './leftovers.ts';

/** Lists the saved refs of the clone and its submodules. They expire only on request. */
export async function pruneSavedRefs(job: PruneJob, clone: Clone): Promise<void> {
  for (const gitDir of listGitDirs(clone)) {
    await keepOnFailure(job, { kind: 'saved', path: gitDir, branch: null }, () => pruneRefsOf(job, clone, gitDir));
  }
  for (const path of listOwnFolders(rescuedFolder(clone)).map((name) => join(rescuedFolder(clone), name))) {
    const reason = "a submodule's repository, with commits that are nowhere else";
    if (hasExpired(job, statIfPresent(path)?.ctimeMs ?? Date.now())) await pruneLeftover(job, path, reason, 'saved');
    else keep(job, { kind: 'saved', path, branch: null }, reason);
  }
}

/** Removing a worktree or a branch saves refs too. They are listed, and do not expire in the same prune. */
export async function listNewSavedRefs(job: PruneJob, clone: Clone): Promise<void> {
  const hasActed = [...job.removed, ...job.kept].some(({ repo, branch }) => repo === clone.root && branch !== null);
  if (job.dryRun || !hasActed) return;
  const listed = new Set(job.saved.map(({ gitDir, ref }) => `${gitDir} ${ref}`));
  const again: PruneJob = { ...job, expireSavedMs: null, saved: [], kept: [] };
  // A repository that cannot be read was reported the first time.
  for (const gitDir of listGitDirs(clone))
    await keepOnFailure(again, { kind: 'saved', path: gitDir, branch: null }, () => pruneRefsOf(again, clone, gitDir));
  for (const saved of again.saved) if (!listed.has(`${saved.gitDir} ${saved.ref}`)) job.saved.push(saved);
}

function listGitDirs({ commonDir }: Clone): string[] {
  const foreign = listRegistrations(commonDir).flatMap(({ gitDir }) => (readMark(gitDir) ? [] : gitDir));
  return [commonDir, ...[commonDir, ...foreign].flatMap((gitDir) => findRepositories(join(gitDir, 'modules')))];
}

async function pruneRefsOf(job: PruneJob, clone: Clone, gitDir: string): Promise<void> {
  const git = gitAt(clone.git, gitDir);
  const refs = (await listDatedRefs(git, COPPICE_REFS)).filter(
    ({ ref }) => branchKeyOfSavedRef(ref) || isStrayPin(clone, ref),
  );
  // While a branch exists, its commits may point at these commits of a submodule.
  const inUse = gitDir !== clone.commonDir && refs.length > 0 ? await listBranchKeys(clone) : [];
  for (const { ref, commit, setAt, subject } of refs) {
    const saved = {
      ref,
      commit,
      gitDir,
      branch: readSavedBranch(ref, subject),
      savedAt: new Date(setAt).toISOString(),
    };
    if (!hasExpired(job, setAt) || inUse.includes(branchKeyOfSavedRef(ref) ?? '')) {
      job.saved.push(saved);
      continue;
    }
    const reason = `${ref} (was ${commit.slice(0, 10)}), saved ${formatAge(saved.savedAt)} ago`;
    await removeAndList(job, { kind: 'saved', path: gitDir, branch: null, reason, bytes: 0 }, () =>
      updateRefs(git, [{ ref, from: commit, to: null }], 'expire'),
    );
  }
}

/** A pinned stash goes with its worktree, unless that has lost its record. */
function isStrayPin(clone: Clone, ref: string): boolean {
  const id = worktreeIdOfPin(ref);
  if (id === undefined) return false;
  const { records, unreadable } = worktreeRecords.list(clone);
  return unreadable.length === 0 && !records.some((record) => record.id === id);
}

function hasExpired({ expireSavedMs }: PruneJob, savedAt: number): boolean {
  return expireSavedMs !== null && Math.max(0, Date.now() - savedAt) >= expireSavedMs;
}

async function listBranchKeys({ git }: Clone): Promise<string[]> {
  return [...(await listRefs(git, ['refs/heads'])).keys()].map((ref) => branchKey(branchOf(ref) ?? ref));
}
