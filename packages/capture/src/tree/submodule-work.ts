// The repositories of a worktree's submodules lie in its registration and are deleted with it.

import { mkdirSync, renameSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { allOf, listFolder, listTree, printable, randomId, syncPaths } from '@coppice/core';
import {
  areObjectsWhole,
  copyCommits,
  forgetWorktree,
  type Git,
  listCommitsBeyond,
  listRefs,
  readReflog,
  tipsOf,
} from '@coppice/git';
import { COPPICE_REFS, objectsMissing, type Run, START_REF, saveUnreachable } from '@coppice/store';
import { wasMadeHere } from './left-behind.ts';
import { findRepositories, findUsersCopy, gitAt, rescuedFolder } from './submodule-repositories.ts';

export interface SubmoduleWork {
  name: string;
  gitDir: string;
  /** The same submodule's repository in the user's clone; undefined if that has none. */
  home: string | undefined;
  commits: string[];
}

/** Finds, in every submodule of a registration, the commits that may exist nowhere else. Changes nothing. */
export async function findSubmoduleWork({ clone }: Pick<Run, 'clone'>, registration: string): Promise<SubmoduleWork[]> {
  const work: SubmoduleWork[] = [];
  for (const gitDir of findRepositories(join(registration, 'modules'))) {
    const place = relative(registration, gitDir);
    const home = findUsersCopy(clone, gitDir, place);
    const commits = await findOwnCommits(gitAt(clone.git, gitDir), gitDir, home ? gitAt(clone.git, home) : undefined);
    if (commits.length > 0) work.push({ name: relative('modules', place), gitDir, home, commits });
  }
  return work;
}

/** Makes the commits reachable in the user's clone. A repository with no counterpart there is moved into the store. */
export async function rescueSubmoduleWork(run: Run, work: readonly SubmoduleWork[]): Promise<void> {
  // Inner repositories first, since an outer one may be moved.
  for (const { name, gitDir, home, commits } of work.toReversed()) {
    if (!home) {
      const kept = join(rescuedFolder(run.clone), randomId());
      mkdirSync(dirname(kept), { recursive: true });
      await forgetWorktree(run.clone.git, gitDir);
      renameSync(gitDir, kept);
      await syncPaths(run.clone.commonDir, listTree(kept));
      run.warnings.push(`The submodule ${printable(name)} has commits that are nowhere else. Fetch them from ${kept}.`);
      continue;
    }
    const git = gitAt(run.clone.git, home);
    await copyCommits(git, gitDir, commits);
    const refs = await saveUnreachable(git, run.branch, 'submodule', commits);
    // A gc there may have taken the copies before they had a ref, and then none was saved.
    if (!(await areObjectsWhole(git, [...commits, '--not', '--all']))) throw objectsMissing(name);
    if (refs.length === 0) continue;
    run.warnings.push(
      `The run's commits in the submodule ${printable(name)} are in your copy of it, at ${refs.join(' and ')}. They are not pushed.`,
    );
  }
}

/** A commit of the superproject may point at any commit that HEAD has been on, so all of those count. */
async function findOwnCommits(git: Git, gitDir: string, home: Git | undefined): Promise<string[]> {
  const [visits, stashes] = await allOf([readReflog(git, 'HEAD'), readReflog(git, 'refs/stash')]);
  const linked = listFolder(join(gitDir, 'worktrees')).map((name) => `worktrees/${name}/HEAD`);
  const refs = ['--branches', `--glob=${COPPICE_REFS}`, ...linked, ...stashes.map(({ commit }) => commit)];
  const visited = ['HEAD', ...new Set(visits.map(({ commit }) => commit))];
  if (home) {
    const known = await listRefs(home, ['refs/heads', 'refs/remotes', 'refs/tags']);
    return tipsOf(await listCommitsBeyond(git, [...refs, ...visited, '--not', START_REF], known.values()));
  }
  // With no copy to compare, what came from the remote is not work. A tag may be from there, or the run's own.
  const made = visits.filter(wasMadeHere).map(({ commit }) => commit);
  const lists = await allOf([
    listCommitsBeyond(git, [...refs, ...made, '--not', START_REF, '--remotes'], []),
    listCommitsBeyond(git, [...visited, '--not', START_REF, '--remotes', '--tags'], []),
  ]);
  return [...new Set(tipsOf(lists.flat()))];
}
