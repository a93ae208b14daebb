import { basename, isAbsolute } from 'node:path';
import { CoppiceError, invalidArgument, isPresent, nameWithHash, printable, randomId, realPath } from '@coppice/core';
import { readHeadBranch } from '@coppice/git';
import {
  type Clone,
  describeWorktree,
  discardWorktree,
  findWorktree,
  holdBranch,
  isLockedByUser,
  locateWorktree,
  openSource,
  recoverWorktree,
  releaseHold,
  type Source,
  stopRun,
  type WorktreeRecord,
  worktreeRecords,
} from '@coppice/provider/adapter';
import type { DestroyOptions, DestroyResult } from '../common/types.ts';
import { deleteBranches } from './branches.ts';
import { ADAPTER_COMMAND } from './command.ts';
import { openWorktree } from './environments.ts';
import { otherClone } from './errors.ts';
import { importWorktree, listForeign } from './foreign.ts';
import { type Adapter, findHeld, inTurn, letGo } from './leases.ts';
import { formerReviewBranch } from './requests.ts';
import { timeToLetGo } from './server.ts';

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
  const record = source && (await findRecord(source, path));
  if (!record && isPresent(path)) throw notAWorktree(path);
  const warnings = source && record ? await remove(adapter, source.clone, record, options) : [];

  const result = {
    worktreeRemoved: true,
    directoryClean: true,
    branchDeleted: null,
    remoteBranchDeleted: null,
    warnings,
  };
  if (!options.branchName) return result;
  const branchName = record?.branch === formerReviewBranch(options.branchName) ? record.branch : options.branchName;
  if (source) {
    const isOurs = options.branchName.startsWith('archon/') || (record?.branch === branchName && record.madeBranch);
    return { ...result, ...(await deleteBranches(source, branchName, { ...options, isOurs }, warnings)) };
  }
  warnings.push(`Cannot delete ${printable(branchName)}: the worktree is gone, and no canonicalRepoPath was given.`);
  return { ...result, branchDeleted: false, remoteBranchDeleted: options.deleteRemoteBranch ? false : null };
}

/** Opens the clone at its root, which outlasts the worktree. */
async function findClone({ context }: Adapter, path: string, repo: string | undefined): Promise<Source | undefined> {
  const owner = (await openWorktree(context, path))?.clone;
  const clone = repo ? (await openSource(context, repo)).clone : (owner ?? (await findWorktree(context, path))?.clone);
  if (clone && owner && owner.commonDir !== clone.commonDir) throw otherClone(path, owner.commonDir);
  return clone && openSource(context, clone.root);
}

async function findRecord(source: Source, path: string): Promise<WorktreeRecord | undefined> {
  const { clone } = source;
  const found = await findWorktree(clone.context, path, clone.root);
  if (found?.clone.commonDir === clone.commonDir) return found.record;
  const foreign = listForeign(clone).find((other) => other.path === path);
  if (!foreign || (isPresent(path) && !(await openWorktree(clone.context, path)))) return undefined;
  refuseLocked(path, foreign.gitDir);
  const checkedOut = await readHeadBranch(clone.git, foreign.gitDir);
  // A record needs a branch's name to go by, though not the branch.
  const branch =
    checkedOut && !worktreeRecords.read(clone, checkedOut)
      ? checkedOut
      : `archon/${nameWithHash(basename(path), path)}`;
  await importWorktree(source, foreign, branch);
  return worktreeRecords.read(clone, branch);
}

function remove(adapter: Adapter, clone: Clone, record: WorktreeRecord, { force }: DestroyOptions): Promise<string[]> {
  const { branch, path } = record;
  return inTurn(clone, branch, async () => {
    refuseLocked(path, locateWorktree(clone, record).gitDir);
    const own = findHeld(adapter, clone, branch, 'destroy');
    const request = { runId: randomId(), command: ADAPTER_COMMAND };
    const hold = own ?? (await holdBranch(clone, branch, request, { wait: timeToLetGo(clone, branch) }));
    try {
      const warnings: string[] = [];
      const worktree = await recoverWorktree({ ...hold, warnings });
      if (worktree) {
        // Archon goes on using a worktree that is refused, so that one is not torn down.
        const stays = !force && (await describeWorktree(clone, worktree.run.record, true)).uncommitted !== 0;
        await stopRun(worktree.run, undefined, stays ? undefined : {});
        // Whether the branch goes is for Archon to say.
        const run = { ...worktree.run, record: { ...worktree.run.record, madeBranch: false } };
        await discardWorktree({ ...worktree, run }, { keepBranch: true, onlyIfClean: !force });
      }
      if (own) letGo(own);
      return warnings;
    } finally {
      if (!own) releaseHold(hold);
    }
  });
}

function refuseLocked(path: string, gitDir: string | undefined): void {
  if (!gitDir || !isLockedByUser(gitDir)) return;
  throw new CoppiceError('PATH_OCCUPIED', `${path} was locked with \`git worktree lock\`.`, {
    hint: 'Unlock it with `git worktree unlock` first.',
    path,
  });
}

function notAWorktree(path: string): CoppiceError {
  return new CoppiceError('NOT_A_WORKTREE', `${path} is not the top folder of a linked worktree.`, {
    hint: 'Nothing in it was touched. If it is left over, delete it yourself.',
    path,
  });
}
