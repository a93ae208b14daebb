import { CoppiceError, printable, shellWord } from '@coppice/core';
import { resolveCommit, summarizeDiff } from '@coppice/git';
import {
  type Context,
  type DiffStat,
  findWorktree,
  gitIn,
  type ListOptions,
  locateWorktree,
  openSource,
  requireWorktree,
  type WorktreeInfo,
  worktreeBroken,
} from '@coppice/store';
import { describeWorktree } from './list.ts';

export async function getWorktree(
  context: Context,
  target: string,
  { repo, details }: ListOptions,
): Promise<WorktreeInfo | null> {
  const found = await findWorktree(context, target, repo);
  return found ? describeWorktree(found.clone, found.record, details ?? false) : null;
}

/** Only a folder that is there will do: `cd "$(coppice path x)"` must not go anywhere else. */
export async function findPath(context: Context, target: string, repo: string | undefined): Promise<string> {
  const { clone, record } = await requireWorktree(context, target, repo);
  const place = locateWorktree(clone, record);
  if (place.kind === 'broken') throw worktreeBroken(record, place);
  if (place.kind === 'present') return place.path;
  const { branch, path } = record;
  throw new CoppiceError('WORKTREE_MISSING', `The worktree for ${printable(branch)} is no longer at ${path}.`, {
    hint: `\`coppice run --branch ${printable(shellWord(branch))}\` makes it anew.`,
    branch,
    path,
  });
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
