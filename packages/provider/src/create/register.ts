import { basename } from 'node:path';
import { copyFilterState } from '@coppice/capture';
import { CoppiceError, hasCode, listFolder, type OnFailure, statIfPresent } from '@coppice/core';
import { addWorktree, branchRef, misleadsWorktrees, pinWorkTree, updateRefs, wasKilled } from '@coppice/git';
import {
  type CreateRequest,
  carryCommitSettings,
  gitIn,
  type Hold,
  locateWorktree,
  lockReasonFor,
  markRegistration,
  type Run,
  recordTrust,
  saveRecord,
  type WorktreeRecord,
  withRepositoryLock,
} from '@coppice/store';
import { parseInterval } from '../equipment/timed-checkpoints.ts';
import { removeHalfMade } from '../recovery/recover.ts';
import { findNameClash, mayFold, refuseFoldedName } from './branch-name.ts';
import { choosePath, prepareFolder } from './folder.ts';
import type { Plan } from './plan.ts';

/** Records what is about to be made, so that the same code can undo it after a failure and after a crash. */
export function beginRecord(request: CreateRequest, hold: Hold, plan: Plan, onFailure: OnFailure): Run {
  const path = choosePath(request.source, request.config, request.branch);
  const stats = statIfPresent(path);
  if (stats && (!stats.isDirectory() || listFolder(path).length > 0)) throw pathOccupied(path);
  const run = { ...hold, record: newRecord(request, plan, path) };
  saveRecord(run, {});
  onFailure(() => removeHalfMade(run));
  return run;
}

/** Makes the branch, the folder and the registration, and returns the worktree's git directory. */
export async function registerWorktree({ source, gitConfig }: CreateRequest, run: Run): Promise<string> {
  const { clone, branch, runId, record } = run;
  prepareFolder(clone, record.path);
  // Under the lock, so that of two creates with such names the second sees the first one's branch.
  if (mayFold(run)) await withRepositoryLock(clone, runId, () => refuseFoldedName(run).then(() => createBranch(run)));
  else await createBranch(run);
  await recordTrust(run);
  await withRepositoryLock(clone, runId, () => addWorktree(source.git, record.path, branch, lockReasonFor(record.id)));
  const place = locateWorktree(clone, record);
  if (place.kind !== 'present') throw pathOccupied(record.path);
  markRegistration(place.gitDir, record.id);
  saveRecord(run, { registration: basename(place.gitDir) });
  if (misleadsWorktrees(gitConfig)) await pinWorkTree(clone.git, place.gitDir, record.path);
  copyFilterState(gitConfig, [source.gitDir, source.commonDir], place.gitDir);
  return place.gitDir;
}

type Starter = Pick<CreateRequest, 'runId' | 'branch' | 'command' | 'client' | 'source' | 'config' | 'options'>;
type RunField =
  | 'runId'
  | 'command'
  | 'client'
  | 'source'
  | 'usedAt'
  | 'state'
  | 'reason'
  | 'identity'
  | 'mayPushBaseline'
  | 'metadata'
  | 'checkpointEveryMs'
  | 'checkpointPush';

/** The fields of a record that each run writes anew. */
export function describeLatestRun({
  runId,
  command,
  client,
  source,
  options,
}: Starter): Pick<WorktreeRecord, RunField> {
  const [usedAt, identity] = [new Date().toISOString(), options.identity ?? null];
  const given = { identity, metadata: options.metadata, mayPushBaseline: options.pushBaseline === true || undefined };
  const checkpointEveryMs = parseInterval(options.checkpointEvery);
  return {
    runId,
    command,
    client,
    source: source.top,
    usedAt,
    state: 'active',
    reason: null,
    checkpointEveryMs,
    checkpointPush: options.checkpointPush || undefined,
    ...given,
  };
}

export function newRecord(request: Starter, plan: Omit<Plan, 'replay' | 'hasStashes'>, path: string): WorktreeRecord {
  const { runId, branch, source, config } = request;
  const latest = describeLatestRun(request);
  return {
    id: runId,
    ...latest,
    branch,
    path,
    registration: null,
    commonDir: source.commonDir,
    createdAt: latest.usedAt,
    phase: 'making',
    delivering: null,
    dropBranchAt: null,
    madeBranch: plan.isNewBranch,
    startCommit: plan.start,
    initialCommit: plan.guess?.replay?.baseline ?? plan.start,
    baseCommit: plan.baseCommit,
    baseline: plan.baseline,
    target: plan.target,
    untrusted: plan.untrusted,
    sidecarPatterns: config.sidecars,
    cachePatterns: config.caches,
    sidecars: [],
    blocks: [],
    stashes: [],
    submoduleBaselines: [],
  };
}

function pathOccupied(path: string): CoppiceError {
  const message = `${path} has content and is not a worktree that this clone has a record of.`;
  const hint = 'Nothing in it was touched. Move or delete it yourself, or use another branch.';
  return new CoppiceError('PATH_OCCUPIED', message, { hint, path });
}

/** A plain ref has no upstream, so nothing is written to the shared config and a push cannot land on the base. */
async function createBranch(run: Run): Promise<void> {
  const { clone, branch, record } = run;
  if (!record.madeBranch) return;
  const ref = branchRef(branch);
  try {
    await updateRefs(clone.git, [{ ref, from: null, to: record.initialCommit }], 'create');
  } catch (error) {
    // A git that was killed may have made the branch. After any other failure, a branch of that name is someone else's.
    if (wasKilled(error)) throw error;
    saveRecord(run, { madeBranch: false });
    if (!hasCode(error, 'GIT_FAILED')) throw error;
    throw (await findNameClash(run, (name) => name.toLowerCase())) ?? error;
  }
}

/** Comes before the run is equipped, since its environment names the result. */
export async function carrySettings({ source, gitConfig }: CreateRequest, run: Run, gitDir: string): Promise<void> {
  const { clone, record } = run;
  if (source.gitDir === gitDir) return;
  const origin = { git: source.git, config: gitConfig };
  const worktree = { git: gitIn(clone, record.path), gitDir };
  run.warnings.push(...(await carryCommitSettings(origin, worktree, { withIdentity: !record.identity })));
}
