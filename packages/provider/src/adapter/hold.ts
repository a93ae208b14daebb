import { join } from 'node:path';
import { type CoppiceError, isPresent, randomId } from '@coppice/core';
import { readConfig, setUpstream, setWorktreeConfig } from '@coppice/git';
import { readLease, withShortLock } from '@coppice/lease';
import {
  type Clone,
  type Context,
  type CreateOptions,
  type Found,
  type GitIdentity,
  gitIn,
  holdBranch,
  leaseSlot,
  locateWorktree,
  lockRegistration,
  overrideCommitSettings,
  type Run,
  releaseHold,
  type Source,
  saveRecord,
  withRepositoryLock,
  worktreeHeld,
  worktreeRecords,
} from '@coppice/store';
import { createWorktree, type Started } from '../create/create.ts';
import { ifCode } from '../equipment/fallbacks.ts';
import { stopRun } from '../equipment/stop.ts';
import { type Client, findForeign, importWorktree, leaseRequestFor } from './client.ts';

/** Starts a run in the branch's worktree, new or adopted. The process holds it until `letGo`. */
export async function startWorktree(
  { context }: Clone,
  client: Client,
  options: CreateOptions,
  { onlyAdopt = false } = {},
): Promise<Started> {
  const mode = { onlyAdopt, client: client.name };
  const started = await createWorktree(context, { ...options, command: client.command }, mode);
  try {
    // A client that is killed may come back, so its worktree must not then count as abandoned.
    saveRecord(started.run, { state: 'released' });
  } catch (error) {
    letGo(started.run);
    throw error;
  }
  return started;
}

/** Starts a run in the worktree that the branch has, and first imports a foreign one. Undefined if it has none. */
export async function takeOverWorktree(
  source: Source,
  client: Client,
  branch: string,
): Promise<(Started & { imported: boolean }) | undefined> {
  const { clone, top } = source;
  const foreign = worktreeRecords.read(clone, branch) ? undefined : await findForeign(clone, branch);
  if (foreign) await importWorktree(source, client, foreign, branch);
  if (!worktreeRecords.read(clone, branch)) return undefined;
  const options = { repo: top ?? clone.root, branch, replay: false };
  const starting = startWorktree(clone, client, options, { onlyAdopt: true });
  const started = await starting.catch(ifCode('WORKTREE_MISSING', undefined));
  return started && { ...started, imported: foreign !== undefined };
}

/** Starts another run in a worktree, with the settings of the checkout that it was made from. */
export function resumeWorktree({ clone, record: { branch, source } }: Found, client: Client): Promise<Started> {
  const repo = source && isPresent(source) ? source : clone.root;
  return startWorktree(clone, client, { repo, branch, replay: false }, { onlyAdopt: true });
}

/**
 * Holds a worktree that was released, and starts no run in it. Undefined if it is held, or in any other state.
 * `inUse` also records the use, and locks the worktree against `git worktree remove`.
 */
export async function holdIdleWorktree(
  clone: Clone,
  client: Client,
  branch: string,
  { inUse }: { inUse: boolean },
): Promise<Run | undefined> {
  if (worktreeRecords.read(clone, branch)?.state !== 'released') return undefined;
  const hold = await holdBranch(clone, branch, leaseRequestFor(client)).catch(ifCode('WORKTREE_HELD', undefined));
  if (!hold) return undefined;
  let isKept = false;
  try {
    const record = worktreeRecords.read(clone, branch);
    const place = record && locateWorktree(clone, record);
    if (record?.phase !== 'ready' || record.state !== 'released' || place?.kind !== 'present') return undefined;
    const run = { ...hold, record };
    if (inUse) {
      saveRecord(run, { runId: hold.runId, usedAt: new Date().toISOString() });
      lockRegistration(place.gitDir, hold.runId);
    }
    isKept = true;
    return run;
  } finally {
    if (!isKept) releaseHold(hold);
  }
}

/** Ends the run's processes and frees its ports. The worktree stays held. */
export async function stopCommands({ run, equipment }: Started): Promise<void> {
  // The record says `released` only for the case of a crash.
  await stopRun({ ...run, record: { ...run.record, state: 'active' } }, equipment);
  if (run.lease.isHeld()) saveRecord(run, { usedAt: new Date().toISOString() });
}

/** Gives up the lease, and leaves the worktree. Does nothing to a later holder, in this process or another. */
export function letGo(run: Run): void {
  const { clone, branch, lease } = run;
  try {
    const record = lease.isHeld() ? worktreeRecords.read(clone, branch) : undefined;
    const gitDir = record?.state === 'released' ? locateWorktree(clone, record).gitDir : undefined;
    if (gitDir) lockRegistration(gitDir, undefined);
  } finally {
    releaseHold(run);
  }
}

/** Whether the lease is still this process's, and the worktree still whole. */
export function isIntact({ clone, lease, record }: Run): boolean {
  return lease.isHeld() && locateWorktree(clone, record).kind === 'present';
}

/** The error for a second caller in this process. Undefined if the lease is gone. */
export function heldError({ clone, branch }: Run): CoppiceError | undefined {
  const status = readLease(leaseSlot(clone, branch));
  return status && worktreeHeld(branch, status);
}

/** Runs `step` while no other process that uses this home holds the lock `name`. */
export function withHomeLock<T>(
  { home }: Context,
  { name, ...request }: { name: string; purpose: string; waitMs: number },
  step: () => Promise<T>,
): Promise<T> {
  return withShortLock(join(home, 'locks', name), { ...request, runId: randomId() }, step);
}

export interface WorktreeSetup {
  /** The branch is that of a pull request from the repository itself, so its settings are not read. */
  pullRequest?: boolean;
  /** The remote that a plain `git push` is to reach. An upstream that the user set stays. */
  upstream?: string | undefined;
  /** The author and committer in this worktree alone. */
  identity?: Partial<GitIdentity> | undefined;
}

/** Writes to git's config, since the client's git commands may not have the run's environment. */
export async function configureWorktree(run: Run, { pullRequest, upstream, identity }: WorktreeSetup): Promise<void> {
  const { clone, branch, runId } = run;
  if (pullRequest) saveRecord(run, { pullRequest });
  if (upstream && !(await readConfig(clone.git)).has(`branch.${branch}.merge`))
    await withRepositoryLock(clone, runId, () => setUpstream(clone.git, clone.commonDir, branch, upstream));
  if (identity?.email) await setIdentity(run, identity);
}

async function setIdentity({ clone, record, runId }: Run, identity: Partial<GitIdentity>): Promise<void> {
  const { gitDir } = locateWorktree(clone, record);
  if (!gitDir) return;
  const config = await readConfig(gitIn(clone, record.path));
  const entries = (['name', 'email'] as const).flatMap((part) => {
    const value = identity[part];
    // `author.name` and its like outrank `user.name`.
    const keys = ['user', 'author', 'committer'].map((role) => `${role}.${part}`);
    return value ? keys.filter((key, index) => index === 0 || config.has(key)).map((key) => [key, value] as const) : [];
  });
  await withRepositoryLock(clone, runId, () => setWorktreeConfig(clone.git, { ...clone, gitDir }, entries));
  overrideCommitSettings(gitDir, entries);
}
