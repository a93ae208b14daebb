import { join } from 'node:path';
import { formatAge, listFolder, statIfPresent } from '@coppice/core';
import { branchOf, listRefs, listRegistrations, updateRefs } from '@coppice/git';
import { listDatedRefs } from '@coppice/git/dated-refs';
import type { Clone } from '../clone/clone.ts';
import { branchKey } from '../clone/layout.ts';
import { readMark } from '../run/locate.ts';
import { readSavedBranch } from '../run/saved-refs.ts';
import { findRepositories, gitAt, rescuedFolder } from '../submodules/repositories.ts';
import { keep, keepOnFailure, type PruneJob, reclaim } from './job.ts';
import { pruneLeftover } from './leftovers.ts';

/** Pins are not here: they belong to a worktree that exists, and go with it. */
const SAVED = /^refs\/coppice\/(?:saved|baselines)\/([^/]+)\//;

/** Lists the saved refs of the clone and its submodules. They expire only on request. */
export async function pruneSavedRefs(job: PruneJob, clone: Clone): Promise<void> {
  const foreign = listRegistrations(clone.commonDir).flatMap(({ gitDir }) => (readMark(gitDir) ? [] : gitDir));
  const submodules = [clone.commonDir, ...foreign].flatMap((gitDir) => findRepositories(join(gitDir, 'modules')));
  for (const gitDir of [clone.commonDir, ...submodules]) {
    await keepOnFailure(job, { kind: 'saved', path: gitDir, branch: null }, () => pruneRefsOf(job, clone, gitDir));
  }
  for (const path of listFolder(rescuedFolder(clone)).map((name) => join(rescuedFolder(clone), name))) {
    const reason = "a submodule's repository, with commits that are nowhere else";
    if (hasExpired(job, statIfPresent(path)?.ctimeMs ?? Date.now())) await pruneLeftover(job, path, reason, 'saved');
    else keep(job, { kind: 'saved', path, branch: null }, reason);
  }
}

async function pruneRefsOf(job: PruneJob, clone: Clone, gitDir: string): Promise<void> {
  const git = gitAt(clone.git, gitDir);
  const refs = (await listDatedRefs(git, 'refs/coppice')).filter(({ ref }) => SAVED.test(ref));
  // While a branch exists, its commits may point at these commits of a submodule.
  const inUse = gitDir !== clone.commonDir && refs.length > 0 ? await listBranchKeys(clone) : [];
  for (const { ref, commit, setAt, subject } of refs) {
    const saved = { ref, commit, gitDir, branch: readSavedBranch(subject), savedAt: new Date(setAt).toISOString() };
    if (!hasExpired(job, setAt) || inUse.includes(SAVED.exec(ref)?.[1] ?? '')) {
      job.saved.push(saved);
      continue;
    }
    const reason = `${ref} (was ${commit.slice(0, 10)}), saved ${formatAge(saved.savedAt)} ago`;
    await reclaim(job, { kind: 'saved', path: gitDir, branch: null, reason, bytes: 0 }, () =>
      updateRefs(git, [{ ref, from: commit, to: null }], 'expire'),
    );
  }
}

function hasExpired({ expireSavedMs }: PruneJob, savedAt: number): boolean {
  return expireSavedMs !== null && Math.max(0, Date.now() - savedAt) >= expireSavedMs;
}

async function listBranchKeys({ git }: Clone): Promise<string[]> {
  return [...(await listRefs(git, ['refs/heads'])).keys()].map((ref) => branchKey(branchOf(ref) ?? ref));
}
