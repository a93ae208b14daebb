import { CoppiceError, printable } from '@coppice/core';
import { branchRef, findBranchNameFault, listRefs } from '@coppice/git';
import {
  type BranchWork,
  type DiffOptions,
  deliveryRecords,
  findWorktree,
  locateWorktree,
  type Source,
  suggestBranch,
} from '@coppice/store';
import { findRunBase } from './base.ts';
import { type IfStopped, readWorkSoFar } from './work-so-far.ts';

const MERGED_IN =
  'A merge into this branch conflicted with both its base and its work, so this may include some of its base.';
const MIXED_IN = 'A run rewrote the history of this branch, so this may include uncommitted work of your own.';

/** Finds the work on a branch, with or without a worktree or a record. Takes no lease and moves no branch. */
export async function findWork(
  source: Source,
  branchOrPath: string,
  options: DiffOptions,
  ifStopped: IfStopped,
): Promise<BranchWork> {
  const { clone } = source;
  const git = { ...clone.git, signal: options.signal };
  const found = await findWorktree(clone.context, branchOrPath, options.repo);
  const record = found?.clone.commonDir === clone.commonDir ? found.record : undefined;
  const place = record?.phase === 'ready' ? locateWorktree(clone, record) : undefined;
  if (record && place?.kind === 'present') return readWorkSoFar({ clone, record }, place, { ...options, ifStopped });

  const branch = record?.branch ?? branchOrPath;
  const names = [branchRef(branch), `refs/remotes/${branch}`];
  const refs = findBranchNameFault(branch) ? undefined : await listRefs(git, names);
  const commit = names.map((name) => refs?.get(name)).find(Boolean);
  if (!commit) {
    const suggestion = await suggestBranch(clone, branch, ['worktree', 'delivered', 'local', 'remote']);
    throw new CoppiceError('INVALID_REF', `This clone has no branch "${printable(branch)}".${suggestion}`, {
      hint: '`coppice list --delivered` shows finished runs, and `coppice list` the others.',
      branch,
    });
  }
  const delivered = deliveryRecords.read(clone, branch);
  const known = record ? { ...record, commit: record.initialCommit } : delivered;
  const base = await findRunBase(git, commit, { delivered: known, head: source.head });
  const warnings = [...(delivered?.baselineMixedIn ? [MIXED_IN] : []), ...(base?.isMixed ? [MERGED_IN] : [])];
  if (base) return { branch, baseCommit: base.baseCommit, commit, warnings };
  throw new CoppiceError('INVALID_REF', `${printable(branch)} shares no history with your HEAD.`, {
    hint: 'Switch to the branch that its run started from, then try again.',
    branch,
  });
}
