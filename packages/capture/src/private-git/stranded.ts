// For doctor: private directories with work that no ending is about to save.
import { deleteTree, listOwnFolders } from '@coppice/core';
import { listRegistrations, readHeadBranch } from '@coppice/git';
import { type Clone, type Found, locateWorktree, readMark, worktreeRecords } from '@coppice/store';
import { describePrivate, hasPrivateGit, privateFolders, readState } from './layout.ts';
import { listNested } from './nested.ts';
import { saveLooseCommits, saveOtherRefs } from './save.ts';
import { isSettled, settle } from './settle.ts';

/** Whether git was used in the worktree's sandbox since an ending last saved its commits. */
export function hasUnsavedGit({ clone, record }: Found): boolean {
  return (
    hasPrivateGit({ clone, record }) && !isSettled(describePrivate(clone, record, locateWorktree(clone, record).gitDir))
  );
}

/** The ids of the private directories whose worktree has no record any more. */
export function listOrphanedGits(clone: Clone): string[] {
  // Read first, since a record is written before its directory and removed after it.
  const ids = listOwnFolders(privateFolders(clone)).filter((id) => !id.includes('.'));
  const { records, unreadable } = worktreeRecords.list(clone);
  const isOrphan = (id: string): boolean =>
    !records.some((one) => one.id === id) && hasPrivateGit({ clone, record: { id } });
  return unreadable.length > 0 ? [] : ids.filter(isOrphan);
}

/** Saves the commits of such a directory, deletes it, and returns warnings that name them. */
export async function saveOrphanedGit(clone: Clone, id: string): Promise<string[]> {
  const cloneGitDir = listRegistrations(clone.commonDir).find(({ gitDir }) => readMark(gitDir) === id)?.gitDir;
  const unnamed = describePrivate(clone, { id, branch: id, registration: null, initialCommit: 'HEAD' }, cloneGitDir);
  const branch = readState(unnamed).branch || (await readHeadBranch(unnamed.git, unnamed.gitDir)) || id;
  const own = { ...unnamed, record: { ...unnamed.record, branch } };
  // Without the registration, a branch of that name may be someone else's by now, so it is not moved.
  const warnings = cloneGitDir ? await settle(own, {}) : await saveOtherRefs(own);
  for (const gitDir of cloneGitDir ? [] : [own.gitDir, ...listNested(own).map((one) => one.gitDir)])
    warnings.push(...(await saveLooseCommits(own, gitDir)));
  deleteTree(own.folder);
  return warnings;
}
