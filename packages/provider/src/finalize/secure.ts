import { listNames } from '@coppice/core';
import { branchRef, findBranchNameFault, listCommits, readOperationCommits } from '@coppice/git';
import type { Proof } from '../removal/remove.ts';
import { findUndelivered, moveToTrash } from '../removal/trash.ts';
import type { Run } from '../run/hold.ts';
import { saveUnreachable } from '../run/saved-refs.ts';
import { checkStashes } from '../run/stashes.ts';
import { rescueSubmoduleWork } from '../submodules/rescue.ts';
import type { Trash } from '../types/ending.ts';
import { listVisits } from './left-behind.ts';
import { takeSecondLook } from './second-look.ts';
import type { Survey } from './survey.ts';

/**
 * Once a ref has the worktree's files, makes safe whatever else would go with it: commits that only it remembers,
 * stashes, submodules, and files that no commit holds, of which `moreFiles` are those that the survey did not list.
 */
export async function secureTheRest(
  run: Run,
  survey: Survey,
  moreFiles: readonly string[],
): Promise<{ proof: Proof; trash: Trash | null }> {
  const { clone, branch, record, warnings } = run;
  const stray = await saveUnreachable(clone.git, branch, 'detached', [
    ...survey.leftBehind,
    ...readOperationCommits(survey.gitDir),
  ]);
  if (stray.length > 0)
    warnings.push(`The run left commits behind that are on no branch. They are saved as ${stray.join(' and ')}.`);
  const [rewritten] = record.madeBranch
    ? []
    : await saveUnreachable(clone.git, branch, 'rewritten', [record.initialCommit]);
  if (rewritten) warnings.push(`The run rewrote commits that the branch had before. They are saved as ${rewritten}.`);
  await nameSideBranches(run, survey);
  if (survey.hasStashes || record.stashes.length > 0) await checkStashes(run);
  await rescueSubmoduleWork(run, survey.submoduleWork);

  const leftOut = new Set([...survey.leftOut, ...moreFiles, ...(await takeSecondLook(run, survey))]);
  const undelivered = findUndelivered(record, [...leftOut]);
  const trash = moveToTrash(run, undelivered);
  // A folder that stays, such as node_modules, may hold any number of files.
  const hasCaches = survey.leftOut.some((path) => path.endsWith('/') && !undelivered.includes(path));
  return { proof: { kind: 'captured', size: hasCaches ? Number.POSITIVE_INFINITY : survey.size }, trash };
}

/** They lose nothing by the removal, but without a word the run would seem to have done less. */
async function nameSideBranches({ clone, branch, warnings }: Run, { reflog }: Survey): Promise<void> {
  const places = listVisits(reflog).map(({ place }) => place);
  const names: string[] = [];
  for (const name of new Set(places.filter((place) => place !== branch && !findBranchNameFault(place)))) {
    const beyond = await listCommits(clone.git, [
      '--ignore-missing',
      '-1',
      branchRef(name),
      '--not',
      branchRef(branch),
    ]);
    if (beyond.length > 0) names.push(name);
  }
  if (names.length > 0) warnings.push(`The run also committed on ${listNames(names)}. That work stays there.`);
}
