import { basename, join } from 'node:path';
import { listFolder, listOwnFolders, printable } from '@coppice/core';
import { listRegistrations } from '@coppice/git';
import {
  type Broken,
  type Clone,
  effectivePlace,
  isLockedByUser,
  listRecordKeys,
  locateWorktree,
  lockRegistration,
  readMark,
  type WorktreeRecord,
  worktreeRecords,
} from '@coppice/store';
import { takeInventory } from '../query/list.ts';
import { recoverWorktree } from '../recovery/recover.ts';
import { clearStale, needsClearing } from '../recovery/stale-worktrees.ts';
import { canRelink, relinkWorktree } from './links.ts';
import { mayBeHeld, type Problem, stillInUse, underLease } from './problem.ts';

export function checkWorktrees(clone: Clone): Problem[] {
  return worktreeRecords.list(clone).records.flatMap((record) => checkWorktree(clone, record) ?? []);
}

/** Folders under the home that neither a record nor a registration accounts for. They block their branch's name. */
export function checkStrayFolders(clone: Clone): Problem[] {
  const folder = join(clone.context.home, 'worktrees', clone.key);
  const names = listOwnFolders(folder);
  const keys = listRecordKeys(clone);
  const registered = listRegistrations(clone.commonDir).map(({ path }) => path);
  return names
    .filter((name) => !keys.has(name) && !name.includes('.'))
    .map((name) => join(folder, name))
    .filter((path) => !registered.includes(path) && listFolder(path).length > 0)
    .map((path) => ({
      problem: 'stray-folder',
      message: `${path} is not a worktree of this clone, and may hold work.`,
      hint: 'Coppice will not touch it. Take what you need from it, then delete it.',
      path,
    }));
}

/** Worktrees that Coppice locked, and then lost the record of. */
export function checkUnrecorded(clone: Clone): Problem[] {
  return takeInventory(clone).unrecorded.flatMap(({ gitDir, path, lockReason }) => {
    if (!readMark(gitDir) || listRecordKeys(clone).has(basename(path))) return [];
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

function checkWorktree(clone: Clone, record: WorktreeRecord): Problem | undefined {
  const { path, branch, phase, delivering, move } = record;
  const place = locateWorktree(clone, record);
  const name = printable(branch);
  if (phase !== 'ready' || delivering || move) {
    if (mayBeHeld(clone, branch)) return undefined;
    if (phase === 'making' || place.kind !== 'broken') {
      const message = `A command was cut off while it was ${phase === 'making' ? 'making' : 'ending'} the worktree for ${name}.`;
      const hint = '`coppice doctor --fix` finishes or undoes that step, as the next command on this branch would.';
      const repair = (): Promise<string[]> => underLease(clone, branch, recoverWorktree);
      return { problem: 'cut-off', message, hint, path, branch, repair };
    }
  }
  if (place.kind === 'broken') return describeBroken(clone, record, place);
  if (!needsClearing(clone, record) || effectivePlace(place, mayBeHeld(clone, branch)) !== 'missing') return undefined;
  return {
    problem: 'missing-worktree',
    message: `The worktree for ${name} is registered, but its folder ${path} is gone.`,
    hint: '`coppice doctor --fix` saves what git still has of its work, and clears the registration.',
    path,
    branch,
    repair: async () => (await clearStale(clone, record)) ?? Promise.reject(stillInUse(branch)),
  };
}

function describeBroken(clone: Clone, record: WorktreeRecord, place: Broken): Problem {
  const { path, branch } = record;
  const problem = record.commonDir === clone.commonDir ? 'broken-worktree' : 'moved-clone';
  const message = `The worktree for ${printable(branch)} is cut off from its clone: ${place.why}.`;
  const repair = canRelink(record, place) ? () => relinkWorktree(clone, record, place) : undefined;
  const hint = repair
    ? '`coppice doctor --fix` links it to the clone again, and leaves its files as they are.'
    : `Take what you need from ${path}, delete that folder, then run \`coppice prune\`.`;
  return { problem, message, path, branch, hint, repair };
}
