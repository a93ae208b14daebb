import { resolve } from 'node:path';
import {
  CoppiceError,
  didYouMean,
  hasCode,
  invalidArgument,
  isPresent,
  printable,
  realPath,
  shellWord,
} from '@coppice/core';
import { branchRef, listRefs, readRef } from '@coppice/git';
import type { Clone } from '../clone/clone.ts';
import { deliveryRecords, listKnownClones, worktreeRecords } from '../clone/records.ts';
import { openSource } from '../clone/source.ts';
import type { Context } from '../config/context.ts';
import type { WorktreeRecord } from '../formats/branch.ts';
import { locateWorktree } from '../run/locate.ts';
import type { BranchInfo } from '../types/listing.ts';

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

const SHORTEST_PART = 3;

export async function listBranches(context: Context, repo: string | undefined): Promise<BranchInfo[]> {
  return listBranchNames((await openSource(context, repo)).clone);
}

/** The name of each local and remote branch, once. */
async function listBranchNames(clone: Clone): Promise<BranchInfo[]> {
  const delivered = new Set(deliveryRecords.list(clone).records.map(({ branch }) => branch));
  const kinds = new Map<string, BranchInfo['kind']>();
  for (const ref of (await listRefs(clone.git, ['refs/heads', 'refs/remotes'])).keys()) {
    const name = ref.replace(/^refs\/\w+\//, '');
    if (ref.startsWith('refs/heads/')) kinds.set(name, delivered.has(name) ? 'delivered' : 'local');
    else if (!kinds.has(name) && !name.endsWith('/HEAD')) kinds.set(name, 'remote');
  }
  for (const { branch } of worktreeRecords.list(clone).records) kinds.set(branch, 'worktree');
  return [...kinds].map(([name, kind]) => ({ name, kind }));
}

/** A sentence with a space before it, or nothing. Coppice's own branches are tried before the others. */
export async function suggestBranch(clone: Clone, typed: string, kinds: BranchInfo['kind'][]): Promise<string> {
  const branches = (await listBranchNames(clone)).filter(({ name, kind }) => name !== typed && kinds.includes(kind));
  const own = branches.filter(({ kind }) => kind === 'worktree' || kind === 'delivered').map(({ name }) => name);
  // People leave out the start of a name, as with a run id and its `coppice/`.
  const whole = own.find((name) => typed.length >= SHORTEST_PART && name.includes(typed));
  const all = branches.map(({ name }) => name);
  return didYouMean(typed, own) || (whole && didYouMean(whole, [whole])) || didYouMean(typed, all);
}
