import { resolve } from 'node:path';
import { CoppiceError, hasCode, invalidArgument, isPresent, printable, realPath, shellWord } from '@coppice/core';
import { branchRef, readRef } from '@coppice/git';
import type { Clone } from '../clone/clone.ts';
import { listKnownClones } from '../clone/known-clones.ts';
import { deliveryRecords, worktreeRecords } from '../clone/records.ts';
import { openSource } from '../clone/source.ts';
import type { Context } from '../config/context.ts';
import type { WorktreeRecord } from '../formats/branch.ts';
import { locateWorktree } from '../hold/locate.ts';
import { suggestBranch } from './branch-names.ts';

export interface Found {
  clone: Clone;
  record: WorktreeRecord;
}

/** `name` is a branch of the clone at `repo`, or the path of a worktree of any clone. */
export async function findWorktree(context: Context, name: string, repo = '.'): Promise<Found | undefined> {
  if (typeof name !== 'string' || name === '' || name.includes('\0')) {
    throw invalidArgument('A worktree is named by its branch or its path.', '`coppice list` shows both.');
  }
  const here = await openClone(context, repo);
  const record = here && worktreeRecords.read(here, name);
  if (here && record) return { clone: here, record };

  const path = realPath(resolve(repo, name));
  const there = isPresent(`${path}/.git`) ? await openClone(context, path) : undefined;
  // If the folder is gone, any known clone may have its record.
  for (const clone of there ? [there] : [...(here ? [here] : []), ...listKnownClones(context)]) {
    const match = worktreeRecords.list(clone).records.find((other) => currentPath(clone, other) === path);
    if (match) return { clone, record: match };
  }
  return undefined;
}

export async function requireWorktree(context: Context, name: string, repo = '.'): Promise<Found> {
  const found = await findWorktree(context, name, repo);
  if (!found) throw await notAWorktree(context, name, repo);
  return found;
}

export async function notAWorktree(context: Context, name: string, repo = '.'): Promise<CoppiceError> {
  // Outside a repository a branch's name means nothing, and that is the better explanation.
  const clone = isPresent(resolve(repo, name)) ? undefined : (await openSource(context, repo)).clone;
  if (clone && deliveryRecords.read(clone, name) && (await readRef(clone.git, branchRef(name)))) {
    const word = printable(shellWord(name));
    return new CoppiceError('NOT_A_WORKTREE', `${printable(name)} was delivered, and its worktree is gone.`, {
      hint: `\`coppice diff ${word}\` shows its work; \`coppice run --branch ${word}\` gives it a worktree again.`,
      branch: name,
    });
  }
  const suggestion = clone ? await suggestBranch(clone, name, ['worktree', 'delivered']) : '';
  const message = `"${printable(name)}" is neither the branch nor the top folder of a worktree that Coppice made.`;
  const hint = '`coppice list` shows the worktrees of this clone. Coppice never deletes a folder that it did not make.';
  return new CoppiceError('NOT_A_WORKTREE', message + suggestion, { hint });
}

function currentPath(clone: Clone, record: WorktreeRecord): string {
  const place = locateWorktree(clone, record);
  return realPath(place.kind === 'present' ? place.path : record.path);
}

/** Undefined outside a repository. */
export async function openClone(context: Context, folder = '.'): Promise<Clone | undefined> {
  try {
    return (await openSource(context, folder)).clone;
  } catch (error) {
    if (hasCode(error, 'NOT_A_REPOSITORY')) return undefined;
    throw error;
  }
}
