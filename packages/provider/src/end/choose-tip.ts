import { obstacle, type Survey } from '@coppice/capture';
import { printable, shellWord } from '@coppice/core';
import { findCheckouts, isAncestor } from '@coppice/git';
import { branchInUse, findUnreachable, type Run } from '@coppice/store';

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
