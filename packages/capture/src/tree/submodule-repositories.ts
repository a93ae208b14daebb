import { writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { isPresent, listFolder, readIfPresent } from '@coppice/core';
import { discover, type Git, keepNewObjects } from '@coppice/git';
import { type Clone, type Run, saveRecord, setSavedRef, submoduleBaselineRef } from '@coppice/store';

/** In a worktree's submodule: the path from the clone's git directory to the user's repository of that submodule. */
const HOME_FILE = 'coppice-home';

/** For commands on the refs and objects of a submodule, whose own checkout may be gone. */
export function gitAt(git: Git, gitDir: string): Git {
  return { ...git, cwd: gitDir, gitDir, indexFile: undefined, env: { ...git.env, GIT_WORK_TREE: gitDir } };
}

/** The repositories in a `modules` folder, outer ones first. A name may have slashes, so some folders only lead to one. */
export function findRepositories(folder: string): string[] {
  return listFolder(folder).flatMap((name) => {
    const path = join(folder, name);
    return isRepository(path) ? [path, ...findRepositories(join(path, 'modules'))] : findRepositories(path);
  });
}

/** A copy in another of Coppice's worktrees will be deleted with it, so the one that it names is noted instead. */
export function noteUsersCopy(clone: Clone, gitDir: string, usersCopy: string): void {
  writeFileSync(
    join(gitDir, HOME_FILE),
    readIfPresent(join(usersCopy, HOME_FILE)) ?? relative(clone.commonDir, usersCopy),
  );
}

/** The user's repository for a worktree's submodule. `place` is that submodule's path in the worktree's git directory. */
export function findUsersCopy({ commonDir }: Clone, gitDir: string, place: string): string | undefined {
  const noted = readIfPresent(join(gitDir, HOME_FILE));
  return [...(noted ? [noted] : []), place].map((way) => resolve(commonDir, way)).find(isRepository);
}

function isRepository(path: string): boolean {
  return isPresent(join(path, 'HEAD')) && isPresent(join(path, 'objects'));
}

/** Holds the repositories of submodules that have work and no counterpart in the user's clone. */
export function rescuedFolder({ store }: Clone): string {
  return join(store, 'submodules');
}

/** The baseline's gitlinks name commits that only these refs keep alive in the source's submodules. */
export async function pinSubmoduleBaselines(run: Run, baselines: ReadonlyMap<string, string>): Promise<void> {
  if (baselines.size > 0) saveRecord(run, { submoduleBaselines: [...baselines.keys()] });
  for (const [gitDir, commit] of baselines) {
    await setPin(run, gitDir, commit);
    const git = gitAt(run.clone.git, gitDir);
    await keepNewObjects(git, (await discover(git)).commonDir, [commit], `${commit}^`);
  }
}

export async function unpinSubmoduleBaselines(run: Run): Promise<void> {
  for (const gitDir of run.record.submoduleBaselines.filter(isPresent)) await setPin(run, gitDir, null);
}

function setPin({ clone, branch, record }: Run, gitDir: string, to: string | null): Promise<void> {
  return setSavedRef(gitAt(clone.git, gitDir), branch, submoduleBaselineRef(branch, record.id), to);
}
