import { count, printable, shellWord } from '@coppice/core';
import { branchRef, countCommits } from '@coppice/git';
import type { CreateRequest, Run } from '@coppice/store';
import { openTargets } from '../branches/target.ts';
import { ifGitFails } from '../equipment/fallbacks.ts';

/** For a run that continues a branch, which is never moved unasked. */
export async function warnIfBehind({ source }: CreateRequest, { clone, branch, warnings }: Run): Promise<void> {
  const target = await (await openTargets(source))(branch);
  // The run may have deleted its branch.
  const behind = target ? await countCommits(clone.git, branchRef(branch), target.commit).catch(ifGitFails(0)) : 0;
  if (!target || behind === 0) return;
  warnings.push(
    `${printable(branch)} is ${count(behind, 'commit')} behind ${printable(target.name)}. ` +
      `Between runs, \`coppice sync ${printable(shellWord(branch))}\` brings it up to date.`,
  );
}
