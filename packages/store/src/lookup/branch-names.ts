import { didYouMean } from '@coppice/core';
import { listRefs } from '@coppice/git';
import type { Clone } from '../clone/clone.ts';
import { deliveryRecords, worktreeRecords } from '../clone/records.ts';
import { openSource } from '../clone/source.ts';
import type { Context } from '../config/context.ts';
import type { BranchInfo } from '../types/listing.ts';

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
