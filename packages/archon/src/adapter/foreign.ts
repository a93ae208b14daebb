// A worktree that Archon's own provider made gets a record, and from then on the same care as one of Coppice's.
import { basename } from 'node:path';
import { CoppiceError, randomId, realPath } from '@coppice/core';
import { listRegistrations, type Registration, readGitLink, readHeadBranch, resolveCommit } from '@coppice/git';
import {
  type Clone,
  findTrustedCheckout,
  holdBranch,
  loadConfig,
  markRegistration,
  newRecord,
  readMark,
  releaseHold,
  rememberClone,
  type Source,
  saveRecord,
  worktreeRecords,
} from '@coppice/provider/adapter';
import { ADAPTER_COMMAND } from './command.ts';

export type Foreign = Registration & { path: string };

/** The linked worktree that is on `branch` and has no record. */
export async function findForeign(clone: Clone, branch: string): Promise<Foreign | undefined> {
  for (const foreign of listForeign(clone)) {
    const isWhole = readGitLink(foreign.path) === realPath(foreign.gitDir);
    if (isWhole && (await readHeadBranch(clone.git, foreign.gitDir)) === branch) return foreign;
  }
  return undefined;
}

export function listForeign(clone: Clone): Foreign[] {
  const { records } = worktreeRecords.list(clone);
  return listRegistrations(clone.commonDir).flatMap(({ path, gitDir, lockReason }) =>
    path && !records.some((record) => record.registration === basename(gitDir) && record.id === readMark(gitDir))
      ? [{ path: realPath(path), gitDir, lockReason }]
      : [],
  );
}

export async function importWorktree(source: Source, { path, gitDir }: Foreign, branch: string): Promise<void> {
  const { clone } = source;
  const start = await resolveCommit({ ...clone.git, gitDir }, 'HEAD');
  if (!start) {
    throw new CoppiceError('WORKTREE_BROKEN', `${path} is on a branch that has no commit.`, {
      hint: 'Nothing in it was touched. Remove it with `git worktree remove`.',
      path,
    });
  }
  const config = await loadConfig(clone.context, await findTrustedCheckout(source));
  const request = { runId: randomId(), command: ADAPTER_COMMAND, branch, source, config, options: {} };
  const hold = await holdBranch(clone, branch, { runId: request.runId, command: request.command });
  try {
    // Another process may have been first.
    if (worktreeRecords.read(clone, branch)) return;
    const untrusted = /^(archon\/)?pr-\d+-review$/.test(branch);
    const plan = { isNewBranch: false, start, baseCommit: start, baseline: null, target: null, untrusted };
    rememberClone(clone);
    // The mark comes first: a record without it would call the worktree broken.
    markRegistration(gitDir, request.runId);
    const record = newRecord(request, plan, path);
    saveRecord({ ...hold, record }, { registration: basename(gitDir), phase: 'ready', state: 'released' });
  } finally {
    releaseHold(hold);
  }
}
