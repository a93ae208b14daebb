import { join } from 'node:path';
import { sidecarMatcher } from '@coppice/capture';
import { allOf, isPresent, mapLimited, messageOf } from '@coppice/core';
import { changedPaths, countCommits, readHeadBranch, readStatus } from '@coppice/git';
import { readLease } from '@coppice/lease';
import {
  type Clone,
  type Context,
  decideState,
  gitIn,
  type ListOptions,
  leaseSlot,
  locateWorktree,
  standingOf,
  type WorktreeInfo,
  type WorktreeRecord,
} from '@coppice/store';
import { readEquipment } from '../run/equipment.ts';
import { logFailure } from '../run/fallbacks.ts';
import { chooseClones } from './clones.ts';
import { takeInventory, type Unrecorded } from './inventory.ts';

const PARALLEL_DETAILS = 8;

/** Takes no lock and changes nothing. One broken entry gets a `reason` and does not hide the rest. */
export async function describeWorktrees(context: Context, options: ListOptions): Promise<WorktreeInfo[]> {
  const clones = await chooseClones(context, options);
  return (await mapLimited(clones, 1, (clone) => listClone(clone, options.details ?? false))).flat();
}

export async function describeWorktree(clone: Clone, record: WorktreeRecord, details: boolean): Promise<WorktreeInfo> {
  const { branch, runId, baseCommit, createdAt, usedAt, phase, state, reason } = record;
  const info = { ...blankInfo(clone, record.path), branch, runId, baseCommit, createdAt, usedAt };
  try {
    const lease = readLease(leaseSlot(clone, branch));
    const place = locateWorktree(clone, record);
    const live = lease?.liveness === 'live';
    const fault = place.kind === 'broken' ? place.why : phase === 'making' && !live ? 'it was never finished' : null;
    const described = {
      ...info,
      path: place.kind === 'present' ? place.path : record.path,
      state: decideState({ phase, state, place: standingOf(place, live), liveness: lease?.liveness }),
      holder: live ? lease.holder : null,
      pane: (live && readEquipment({ clone, record })?.pane?.id) || null,
      reason: fault ?? reason,
    };
    return details && place.kind === 'present' && phase === 'ready'
      ? await withDetails(clone, described, record)
      : described;
  } catch (error) {
    return { ...info, state: 'preserved', reason: messageOf(error) };
  }
}

async function listClone(clone: Clone, details: boolean): Promise<WorktreeInfo[]> {
  const { records, unrecorded } = takeInventory(clone);
  const own = await mapLimited(records, PARALLEL_DETAILS, (record) => describeWorktree(clone, record, details));
  const others = unrecorded.filter(({ gitDir }) => isPresent(gitDir));
  return [...own, ...(await mapLimited(others, PARALLEL_DETAILS, (other) => describeOther(clone, other, details)))];
}

/** A worktree with no record is foreign. One whose record cannot be read is shown as preserved. */
async function describeOther(
  clone: Clone,
  { path, gitDir, unreadable }: Unrecorded,
  details: boolean,
): Promise<WorktreeInfo> {
  const branch = await readHeadBranch(clone.git, gitDir).catch(logFailure(clone.context.logger, 'could not read HEAD'));
  const info = { ...blankInfo(clone, path), branch };
  if (unreadable) return { ...info, state: 'preserved', reason: unreadable.error.message };
  if (!isPresent(join(path, '.git'))) return { ...info, reason: 'its folder is not there' };
  return details ? withDetails(clone, info, undefined) : info;
}

async function withDetails(
  clone: Clone,
  info: WorktreeInfo,
  record: WorktreeRecord | undefined,
): Promise<WorktreeInfo> {
  const git = gitIn(clone, info.path);
  const isSidecar = sidecarMatcher(record ?? { sidecarPatterns: [], sidecars: [] });
  // The worktree may be removed meanwhile.
  const unknown = logFailure(clone.context.logger, 'could not look into a worktree', { path: info.path });
  const [status, ahead] = await allOf([
    readStatus(git, { insideSubmodules: true }).catch(unknown),
    record ? countCommits(git, record.baseCommit, 'HEAD').catch(unknown) : null,
  ]);
  const uncommitted =
    status && changedPaths({ ...status, untracked: status.untracked.filter((path) => !isSidecar(path)) }).length;
  return { ...info, uncommitted, ahead };
}

function blankInfo({ root }: Clone, path: string): WorktreeInfo {
  const run = { runId: null, baseCommit: null, createdAt: null, usedAt: null, reason: null };
  const details = { uncommitted: null, ahead: null };
  return { path, branch: null, state: 'foreign', holder: null, pane: null, repo: root, ...run, ...details };
}
