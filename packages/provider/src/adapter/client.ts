import { basename } from 'node:path';
import { CoppiceError, randomId, realPath } from '@coppice/core';
import { readGitLink, readHeadBranch, resolveCommit } from '@coppice/git';
import {
  type Clone,
  findTrustedCheckout,
  holdBranch,
  loadConfig,
  markRegistration,
  rememberClone,
  type Source,
  saveRecord,
  worktreeRecords,
} from '@coppice/store';
import { newRecord } from '../create/register.ts';
import { withHold } from '../equipment/with-hold.ts';
import { takeInventory, type Unrecorded } from '../query/list.ts';

/** The program that an adapter serves. */
export interface Client {
  /** Marks its leases and the records of its worktrees. */
  name: string;
  /** What a user is shown as the holder's command. */
  command: string;
  /** Whether a worktree that the client made on this branch holds code that anyone may have written. */
  isUntrusted?(branch: string): boolean;
}

/** For a worktree's record or a holder. The first version wrote no `client`, and only the command told. */
export function isFromClient(subject: { client?: string | undefined; command: string }, client: Client): boolean {
  return subject.client === undefined ? subject.command === client.command : subject.client === client.name;
}

export function leaseRequestFor({ name, command }: Client): { runId: string; command: string; client: string } {
  return { runId: randomId(), command, client: name };
}

/** The linked worktree that is on `branch` and has no record. */
export async function findForeign(clone: Clone, branch: string): Promise<Unrecorded | undefined> {
  for (const foreign of takeInventory(clone).unrecorded) {
    const isWhole = readGitLink(foreign.path) === realPath(foreign.gitDir);
    if (isWhole && (await readHeadBranch(clone.git, foreign.gitDir)) === branch) return foreign;
  }
  return undefined;
}

/** A worktree that a client made itself gets a record, and is from then on treated as one of Coppice's. */
export async function importWorktree(source: Source, client: Client, found: Unrecorded, branch: string): Promise<void> {
  const { path, gitDir } = found;
  const { clone } = source;
  const start = await resolveCommit({ ...clone.git, gitDir }, 'HEAD');
  if (!start) {
    throw new CoppiceError('WORKTREE_BROKEN', `${path} is on a branch that has no commit.`, {
      hint: 'Nothing in it was touched. Remove it with `git worktree remove`.',
      path,
    });
  }
  const config = await loadConfig(clone.context, await findTrustedCheckout(source));
  const holder = leaseRequestFor(client);
  const request = { ...holder, branch, source, config, options: {} };
  const hold = await holdBranch(clone, branch, holder);
  await withHold(hold, () => {
    // Another process may have been first.
    if (worktreeRecords.read(clone, branch)) return;
    const untrusted = client.isUntrusted?.(branch) ?? false;
    const plan = { isNewBranch: false, start, baseCommit: start, baseline: null, target: null, untrusted };
    rememberClone(clone);
    // The mark comes first: a record without it would call the worktree broken.
    markRegistration(gitDir, request.runId);
    const record = newRecord(request, plan, realPath(path));
    saveRecord({ ...hold, record }, { registration: basename(gitDir), phase: 'ready', state: 'released' });
  });
}
