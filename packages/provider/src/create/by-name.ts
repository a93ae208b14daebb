import { CoppiceError } from '@coppice/core';
import { openSource } from '../clone/source.ts';
import type { Context } from '../context.ts';
import { requireWorktree } from '../list/find.ts';
import type { AdoptOptions } from '../types/create.ts';
import { createWorktree, type Started } from './create.ts';

/** A path finds its own clone, unless the caller has said which clone it works for. */
export async function adoptByName(context: Context, target: string, options: AdoptOptions): Promise<Started> {
  const { clone, record } = await requireWorktree(context, target, options.repo);
  if (options.repo !== undefined && (await openSource(context, options.repo)).commonDir !== clone.commonDir) {
    throw new CoppiceError('NOT_A_WORKTREE', `${record.path} belongs to a different clone, ${clone.root}.`, {
      hint: 'Adopt it from that clone, or create a worktree of this one.',
      path: record.path,
    });
  }
  return createWorktree(
    context,
    { ...options, repo: options.repo ?? clone.root, branch: record.branch },
    { onlyAdopt: true },
  );
}
