import { basename } from 'node:path';
import { messageOf, printable, realPath } from '@coppice/core';
import { listFiles, listRegistrations, readRegistration, setRegisteredPath } from '@coppice/git';
import { type Clone, gitIn } from '../clone/clone.ts';
import { listRecordKeys } from '../prune/leftovers.ts';
import { type WorktreeRecord, worktreeRecords } from '../records/worktree-record.ts';
import { isLockedByUser, locateWorktree, lockRegistration, readMark } from '../run/locate.ts';
import type { Problem } from './problem.ts';

export async function checkRegistrations(clone: Clone): Promise<Problem[]> {
  const problems = findUnrecorded(clone);
  for (const record of worktreeRecords.list(clone).records.filter(({ phase }) => phase === 'ready')) {
    const problem = await checkRegistration(clone, record);
    if (problem) problems.push(problem);
  }
  return problems;
}

/** Worktrees that Coppice locked, and then lost the record of. */
function findUnrecorded(clone: Clone): Problem[] {
  // Read before the records, since a record is written before its registration.
  const registrations = listRegistrations(clone.commonDir);
  const keys = listRecordKeys(clone);
  const ids = worktreeRecords.list(clone).records.map(({ id }) => id);
  return registrations.flatMap(({ gitDir, path, lockReason }) => {
    const id = readMark(gitDir);
    if (!path || !id || ids.includes(id) || keys.has(basename(path))) return [];
    if (lockReason === undefined || isLockedByUser(gitDir)) return [];
    return {
      problem: 'lost-record',
      message: `Coppice made ${path} and no longer has a record of it.`,
      hint: '`coppice doctor --fix` unlocks it. With all its files, it is then an ordinary worktree that you end with git.',
      path,
      repair: () => void lockRegistration(gitDir, undefined),
    };
  });
}

async function checkRegistration(clone: Clone, record: WorktreeRecord): Promise<Problem | undefined> {
  const place = locateWorktree(clone, record);
  if (place.kind !== 'present') return undefined;
  const { path, gitDir } = place;
  const { branch } = record;
  const found = { problem: 'broken-registration', path, branch };
  if (realPath(readRegistration(gitDir).path ?? gitDir) !== realPath(path)) {
    return {
      ...found,
      message: `Git does not know where the worktree for ${printable(branch)} is, and \`git worktree prune\` would unregister it.`,
      hint: '`coppice doctor --fix` points the registration at its folder.',
      repair: () => void setRegisteredPath(gitDir, path),
    };
  }
  const git = gitIn(clone, path);
  try {
    await listFiles(git, { untracked: false });
    return undefined;
  } catch (error) {
    // It may have been removed meanwhile.
    if (locateWorktree(clone, record).kind !== 'present') return undefined;
    const hint = `Its files are untouched. Mend ${gitDir}: a damaged index can be deleted, and \`git reset\` rebuilds it.`;
    return { ...found, message: `Git cannot work in the worktree for ${printable(branch)}: ${messageOf(error)}`, hint };
  }
}
