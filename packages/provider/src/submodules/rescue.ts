// The repositories of a worktree's submodules lie in its registration and are deleted with it.
import { cpSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isPresent, printable, randomId, readIfPresent } from '@coppice/core';
import { copyCommits, listCommits, tipsOf } from '@coppice/git';
import type { Run } from '../run/hold.ts';
import { saveUnreachable } from '../run/saved-refs.ts';
import { START_REF } from './initialize.ts';
import { findRepositories, gitAt, rescuedFolder } from './repositories.ts';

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
    const borrowed = readIfPresent(join(gitDir, 'objects', 'info', 'alternates'))?.replace(/\n$/, '');
    const home = [borrowed && dirname(borrowed), join(clone.commonDir, place)].find(
      (folder) => folder && isPresent(join(folder, 'HEAD')),
    );
    const made = ['--exclude=refs/remotes/*', '--exclude=refs/tags/*', '--all', '--reflog'];
    const known = home ? [START_REF] : [START_REF, '--remotes', '--tags'];
    const commits = tipsOf(
      await listCommits(gitAt(clone.git, gitDir), ['--ignore-missing', ...made, '--not', ...known]),
    );
    if (commits.length > 0) work.push({ name: relative('modules', place), gitDir, home: home || undefined, commits });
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
      renameSync(gitDir, kept);
      run.warnings.push(`The submodule ${printable(name)} has commits that are nowhere else. Fetch them from ${kept}.`);
      continue;
    }
    const git = gitAt(run.clone.git, home);
    await copyCommits(git, gitDir, commits);
    const largeFiles = join('lfs', 'objects');
    if (isPresent(join(gitDir, largeFiles)))
      cpSync(join(gitDir, largeFiles), join(home, largeFiles), { recursive: true, force: false });
    const refs = await saveUnreachable(git, run.branch, 'submodule', commits);
    if (refs.length === 0) continue;
    run.warnings.push(
      `The run's commits in the submodule ${printable(name)} are in your copy of it, at ${refs.join(' and ')}. They are not pushed.`,
    );
  }
}
