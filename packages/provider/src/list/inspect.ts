import { CoppiceError, printable } from '@coppice/core';
import { resolveCommit, summarizeDiff } from '@coppice/git';
import { gitIn } from '../clone/clone.ts';
import { openSource } from '../clone/source.ts';
import type { Context } from '../context.ts';
import { locateWorktree } from '../run/locate.ts';
import type { DiffStat, ListOptions, WorktreeInfo } from '../types/listing.ts';
import { findWorktree } from './find.ts';
import { describeWorktree } from './list.ts';

export async function getWorktree(
  context: Context,
  target: string,
  { repo, details }: ListOptions,
): Promise<WorktreeInfo | null> {
  const found = await findWorktree(context, target, repo);
  return found ? describeWorktree(found.clone, found.record, details ?? false) : null;
}

export async function checkHealth(context: Context, target: string, repo: string | undefined): Promise<boolean> {
  const found = await findWorktree(context, target, repo);
  if (found?.record.phase !== 'ready') return false;
  const place = locateWorktree(found.clone, found.record);
  return place.kind === 'present' && (await resolveCommit(gitIn(found.clone, place.path), 'HEAD')) !== undefined;
}

export async function measureDiff(
  context: Context,
  from: string,
  to: string,
  repo: string | undefined,
): Promise<DiffStat> {
  const { git } = (await openSource(context, repo)).clone;
  const resolve = async (revision: string): Promise<string> => {
    const commit = await resolveCommit(git, revision);
    if (commit) return commit;
    throw new CoppiceError('INVALID_REF', `"${printable(revision)}" names no commit in this repository.`, {
      hint: 'Give a branch, tag or commit.',
    });
  };
  return summarizeDiff(git, await resolve(from), await resolve(to));
}
