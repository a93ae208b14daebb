import { join } from 'node:path';
import { isPresent, listFolder } from '@coppice/core';
import type { Git } from '@coppice/git';
import type { Clone } from '../clone/clone.ts';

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

export function isRepository(path: string): boolean {
  return isPresent(join(path, 'HEAD')) && isPresent(join(path, 'objects'));
}

/** Takes the repositories of submodules that have work and no counterpart in the user's clone. */
export function rescuedFolder({ store }: Clone): string {
  return join(store, 'submodules');
}
