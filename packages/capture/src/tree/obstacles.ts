import { CoppiceError, listNames, printable } from '@coppice/core';
import type { Survey } from './survey.ts';

export type Obstacles = Partial<
  Pick<Survey, 'operation' | 'conflicts' | 'unfinished' | 'nestedRepositories' | 'submoduleWork' | 'filterFailures'>
>;

export function refuseObstacles(obstacles: Obstacles): void {
  const error = findObstacle(obstacles);
  if (error) throw error;
}

/** Why commits cannot hold all that is in the worktree; undefined if they can. */
export function findObstacle(obstacles: Obstacles): CoppiceError | undefined {
  const { operation, conflicts = [], unfinished = [], nestedRepositories = [], submoduleWork = [] } = obstacles;
  if (operation) {
    const wayOut = operation === 'bisect' ? '`git bisect reset`' : `\`git ${operation} --continue\` or \`--abort\``;
    return obstacle(`The run stopped in the middle of git ${operation}.`, `End that with ${wayOut}.`, conflicts);
  }
  const kinds: [files: string[], message: string, hint: string][] = [
    [conflicts, `There are unresolved conflicts in ${listNames(conflicts)}.`, 'Resolve them and `git add` the files.'],
    [unfinished, `A git command stopped halfway in ${listNames(unfinished)}.`, 'Continue or abort it there.'],
    [
      nestedRepositories,
      `The run made a repository of its own in ${listNames(nestedRepositories)}, and a commit would hold none of its files.`,
      'Move it out of the worktree, or delete its .git (and `git rm --cached` it, if it was added) to deliver the files.',
    ],
  ];
  for (const [files, message, hint] of kinds) if (files.length > 0) return obstacle(message, hint, files);
  const [failure] = obstacles.filterFailures ?? [];
  if (failure) {
    return obstacle(
      `A clean filter failed, so files would be committed unfiltered (${printable(failure)}).`,
      'Mend the filter, or `git add` the files as they are.',
    );
  }
  const withoutCopy = submoduleWork.filter(({ home }) => !home).map(({ name }) => name);
  if (withoutCopy.length > 0) {
    return obstacle(
      `There is work in a submodule that your clone has no copy of: ${listNames(withoutCopy)}.`,
      'Commit and push it there, or initialize that submodule in your own checkout.',
      withoutCopy,
    );
  }
  return undefined;
}

export function obstacle(message: string, hint: string, files: string[] = []): CoppiceError {
  return new CoppiceError('FINALIZE_FAILED', message, { hint, ...(files.length > 0 && { files }) });
}
