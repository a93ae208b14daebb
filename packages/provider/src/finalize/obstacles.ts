import { CoppiceError, listNames, printable, shellWord } from '@coppice/core';
import { findCheckouts, findUnreachable, isAncestor } from '@coppice/git';
import { branchInUse } from '../create/plan.ts';
import type { Run } from '../run/hold.ts';
import type { Survey } from './survey.ts';

export type Obstacles = Pick<Survey, 'operation' | 'conflicts' | 'unfinished' | 'nestedRepositories' | 'submoduleWork'>;

/** Throws unless commits can hold all that is in the worktree. */
export function refuseObstacles(obstacles: Obstacles): void {
  const { operation, conflicts, unfinished, nestedRepositories, submoduleWork } = obstacles;
  if (operation) {
    const wayOut = operation === 'bisect' ? '`git bisect reset`' : `\`git ${operation} --continue\` or \`--abort\``;
    throw obstacle(`The run stopped in the middle of git ${operation}.`, `End that with ${wayOut}.`, conflicts);
  }
  if (conflicts.length > 0) {
    throw obstacle(
      `There are unresolved conflicts in ${listNames(conflicts)}.`,
      'Resolve them and `git add` the files.',
      conflicts,
    );
  }
  if (unfinished.length > 0) {
    throw obstacle(
      `A git command stopped halfway in ${listNames(unfinished)}.`,
      'Continue or abort it there.',
      unfinished,
    );
  }
  if (nestedRepositories.length > 0) {
    throw obstacle(
      `The run made a repository of its own in ${listNames(nestedRepositories)}, and a commit would hold none of its files.`,
      'Move it out of the worktree, or delete its .git (and `git rm --cached` it, if it was added) to deliver the files.',
      nestedRepositories,
    );
  }
  const homeless = submoduleWork.filter(({ home }) => !home).map(({ name }) => name);
  if (homeless.length > 0) {
    throw obstacle(
      `There is work in a submodule that your clone has no copy of: ${listNames(homeless)}.`,
      'Commit and push it there, or initialize that submodule in your own checkout.',
      homeless,
    );
  }
}

/** The commit that the delivery builds on, and whether the worktree's files belong on top of it. */
export async function chooseTip(run: Run, survey: Survey): Promise<{ tip: string; withFiles: boolean }> {
  const { clone, branch, warnings } = run;
  const { git, head, headBranch, tip, dirty } = survey;
  const name = printable(shellWord(branch));
  if (!head)
    throw obstacle('The run left HEAD on a branch that has no commit.', `Switch back with \`git switch ${name}\`.`);
  if (headBranch === branch) return { tip: head, withFiles: true };

  const [checkout] = await findCheckouts(clone.git, clone.commonDir, branch);
  if (checkout) throw branchInUse(branch, checkout);
  const where = headBranch ? `on the branch ${printable(headBranch)}` : 'on a detached HEAD';
  if (tip === undefined || (await isAncestor(git, tip, head))) {
    if (head !== tip || dirty) warnings.push(`The run ended ${where}. Its work was delivered on ${printable(branch)}.`);
    return { tip: head, withFiles: true };
  }
  if (!dirty && (await findUnreachable(git, [head])).length === 0) {
    warnings.push(
      `The run ended ${where} at ${head.slice(0, 10)}. What it committed there is not on ${printable(branch)}.`,
    );
    return { tip, withFiles: false };
  }
  throw obstacle(
    `The run ended ${where}, with work that does not continue ${printable(branch)}.`,
    `Commit that work to a branch of its own, or make it this one with \`git switch -C ${name}\`.`,
  );
}

function obstacle(message: string, hint: string, files: string[] = []): CoppiceError {
  return new CoppiceError('FINALIZE_FAILED', message, { hint, ...(files.length > 0 && { files }) });
}
