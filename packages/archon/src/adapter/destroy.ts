import { isAbsolute } from 'node:path';
import { CoppiceError, invalidArgument, isPresent, messageOf, printable, realPath, shellWord } from '@coppice/core';
import {
  type Found,
  findOrImportWorktree,
  findWorktree,
  openSource,
  openWorktree,
  removeClientWorktree,
  removeLocalBranch,
  removeRemoteBranch,
  type Source,
} from '@coppice/provider/adapter';
import { ARCHON } from '../common/client.ts';
import type { DestroyOptions, DestroyResult } from '../common/types.ts';
import { otherClone } from './errors.ts';
import { type Adapter, findHeld, inTurn, release } from './held.ts';
import { formerReviewBranch } from './requests.ts';
import { secondsToWaitForServer } from './server.ts';

/** Archon takes any return for a removal, so every refusal throws. */
export async function destroyEnvironment(
  adapter: Adapter,
  id: string,
  options: DestroyOptions,
): Promise<DestroyResult> {
  if (typeof id !== 'string' || !isAbsolute(id))
    throw invalidArgument('An id is a full path.', "Give the worktree's path.");
  const path = realPath(id);
  const source = await findClone(adapter, path, options.canonicalRepoPath);
  const found = source && (await findOrImportWorktree(source, ARCHON, path));
  if (!found && isPresent(path)) {
    const hint = 'Nothing in it was touched. If it is left over, delete it yourself.';
    throw new CoppiceError('NOT_A_WORKTREE', `${path} is not the top folder of a linked worktree.`, { hint, path });
  }
  const { warnings, ...changes } = found
    ? await remove(adapter, found, options)
    : { warnings: [], sourceChanges: [], sharedChanges: [] };

  const branches = await deleteBranches(source, found, options, warnings);
  return { worktreeRemoved: true, directoryClean: true, ...branches, ...changes, warnings };
}

/** Opens the clone at its root, which outlasts the worktree. */
async function findClone({ context }: Adapter, path: string, repo: string | undefined): Promise<Source | undefined> {
  const owner = (await openWorktree(context, path))?.clone;
  const clone = repo ? (await openSource(context, repo)).clone : (owner ?? (await findWorktree(context, path))?.clone);
  if (clone && owner && owner.commonDir !== clone.commonDir) throw otherClone(path, owner.commonDir);
  return clone && openSource(context, clone.root);
}

function remove(
  adapter: Adapter,
  found: Found,
  { force = false }: DestroyOptions,
): ReturnType<typeof removeClientWorktree> {
  const { clone, record } = found;
  return inTurn(clone, record.branch, async () => {
    const held = findHeld(adapter, clone, record.branch, 'destroy');
    const wait = secondsToWaitForServer(clone, record.branch);
    const removed = await removeClientWorktree(found, ARCHON, { force, held, wait });
    if (held) release(held);
    return removed;
  });
}

/** The worktree is gone by now, so a failure is a warning. */
async function deleteBranches(
  source: Source | undefined,
  found: Found | undefined,
  { branchName, force = false, deleteRemoteBranch, remote }: DestroyOptions,
  warnings: string[],
): Promise<Pick<DestroyResult, 'branchDeleted' | 'remoteBranchDeleted'>> {
  if (!branchName) return { branchDeleted: null, remoteBranchDeleted: null };
  const record = found?.record;
  const branch = record?.branch === formerReviewBranch(branchName) ? record.branch : branchName;
  if (!source) {
    warnings.push(`Cannot delete ${printable(branch)}: the worktree is gone, and no canonicalRepoPath was given.`);
    return { branchDeleted: false, remoteBranchDeleted: deleteRemoteBranch ? false : null };
  }
  const { clone } = source;
  const isArchons = branchName.startsWith('archon/') || (record?.branch === branch && record.madeBranch);
  const report = async (what: string, deletion: Promise<string | undefined>): Promise<boolean> => {
    try {
      const saved = await deletion;
      const command = `git branch ${printable(shellWord(branch))} ${saved}`;
      if (saved) warnings.push(`The ${what} had commits that are on no other. Get them back with \`${command}\`.`);
      return true;
    } catch (error) {
      warnings.push(`Cannot delete the ${what} ${printable(branch)}: ${messageOf(error)}`);
      return false;
    }
  };
  // The remote one first: its tracking ref goes with it, and may be what keeps the commits of the local one.
  const remoteBranchDeleted = deleteRemoteBranch
    ? await report('remote branch', removeRemoteBranch(source, branch, remote))
    : null;
  const local = inTurn(clone, branch, () => removeLocalBranch(clone, ARCHON, branch, { force: force || isArchons }));
  return { branchDeleted: await report('branch', local), remoteBranchDeleted };
}
