// What an ending does with a private directory, once the run's processes are gone. It is deleted only by
// `removePrivateGit`, and only if nothing has changed in it since all of its work was saved and proved.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { CoppiceError, deleteTree, listFolder, printable, removeFile, removeIfEmpty } from '@coppice/core';
import { resolveCommit } from '@coppice/git';
import { makeScratch, type Run } from '@coppice/store';
import { collect, hasChanged } from './collect.ts';
import { hasDamagedFiles, isDamaged, salvage } from './damage.ts';
import { hasPrivateGit, type PrivateDirectory, privateFolders, readState, saveState, withPrivate } from './layout.ts';
import { handOverNested, listNested, type PrivatePaths } from './nested.ts';
import { listFilesIn, stampRefs, stampWorkingState } from './registration.ts';
import { unpinRemoteCommits } from './remote-pins.ts';
import { overrideSubmodulePrograms } from './run-programs.ts';
import { saveLooseCommits, saveOtherRefs } from './save.ts';

/**
 * Brings the branch to the clone, saves every other commit there, and names those in the run's warnings.
 * `leaving` is given if the worktree will not be used in this sandbox again.
 */
export async function settlePrivateGit(run: Run, leaving?: PrivatePaths): Promise<void> {
  if (!hasPrivateGit(run)) return;
  const warnings = await withPrivate(run, (own) => settle(own, leaving));
  run.warnings.push(...warnings.filter((warning) => !run.warnings.includes(warning)));
}

export async function settle(own: PrivateDirectory, leaving?: PrivatePaths): Promise<string[]> {
  if (own.cloneGitDir) removeIfEmpty(join(own.cloneGitDir, 'modules'));
  // Before anything can fail, since the ending may go on to read the worktree.
  if (own.cloneGitDir) await overrideSubmodulePrograms(own, own.cloneGitDir);
  const earlier = readState(own).warnings;
  if (hasChanged(own) && hasDamagedFiles(own)) return [...earlier, await salvage(own)];
  try {
    return await saveAll(own, leaving);
  } catch (error) {
    if (!(await isDamaged(own, error))) throw error;
    return [...earlier, await salvage(own)];
  }
}

async function saveAll(own: PrivateDirectory, leaving?: PrivatePaths): Promise<string[]> {
  clearLocks(own);
  const isShown = await collect(own);
  const { isUsed, warnings, saved } = readState(own);
  // The ending that saved them has named them.
  if (!leaving && warnings.length === 0 && saved === stampAll(own)) return [];
  if (isUsed) warnings.push(...(await saveOtherRefs(own)));
  if (leaving) await handOverNested(own, leaving);
  const isUnborn = isUsed && !(await resolveCommit(own.git, 'HEAD'));
  const unseen = [...(isShown && !isUnborn ? [] : [own.gitDir]), ...listNested(own).map(({ gitDir }) => gitDir)];
  for (const gitDir of unseen) warnings.push(...(await saveLooseCommits(own, gitDir)));
  saveState(own, { saved: stampAll(own), warnings: [] });
  return warnings;
}

/** Deletes a worktree's private directory, which must have been settled. */
export async function removePrivateGit(run: Run): Promise<void> {
  const { clone, record } = run;
  deleteTree(join(privateFolders(clone), `${record.id}.new`));
  if (!hasPrivateGit(run)) return;
  await withPrivate(run, async (own) => {
    // No run has been in a worktree that never became ready.
    if (record.phase !== 'making' && !isSettled(own)) {
      const message = `Git was used in the sandbox of ${printable(run.branch)} while its work was being saved.`;
      throw new CoppiceError('WORKTREE_DIRTY', message, { hint: 'End whatever still runs there.' });
    }
    if (readState(own).isUsed) await unpinRemoteCommits(own);
    run.lease.assertHeld();
    renameSync(own.folder, join(makeScratch(run), 'private-git'));
  });
}

/** Whether all its commits are in the clone, and on refs there or in the worktree's registration. */
export function isSettled(own: PrivateDirectory): boolean {
  const { saved, isUsed } = readState(own);
  return saved === stampAll(own) || (!isUsed && !hasChanged(own));
}

function stampAll(own: PrivateDirectory): string {
  return `${stampRefs(own)} ${stampWorkingState(own.gitDir)}`;
}

/** A git that was killed with the run leaves its locks, and the next run could not commit. */
function clearLocks({ commonDir, gitDir }: PrivateDirectory): void {
  for (const top of [commonDir, gitDir]) {
    const paths = [...listFolder(top), ...listFilesIn(top, ['refs', 'reftable'])];
    for (const path of paths.filter((one) => one.endsWith('.lock') || one === 'gc.pid')) removeFile(join(top, path));
  }
}
