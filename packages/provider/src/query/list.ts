import { basename, join } from 'node:path';
import { collectPrivateGit, sidecarMatcher } from '@coppice/capture';
import { allOf, isPresent, mapLimited, messageOf } from '@coppice/core';
import {
  changedPaths,
  countCommits,
  listRegistrations,
  type Registration,
  readHeadBranch,
  readStatus,
} from '@coppice/git';
import { readLease } from '@coppice/lease';
import {
  type Clone,
  type Context,
  decideState,
  effectivePlace,
  gitIn,
  type ListOptions,
  leaseSlot,
  listKnownClones,
  locateWorktree,
  openSource,
  readMark,
  type UnreadableRecord,
  type WorktreeInfo,
  type WorktreeRecord,
  worktreeRecords,
} from '@coppice/store';
import { readEquipment } from '../equipment/equipment.ts';
import { logFailure } from '../equipment/fallbacks.ts';
import { sandboxFields } from '../equipment/sandbox-settings.ts';

const PARALLEL_DETAILS = 8;

/** Takes no lease and changes no record. One broken entry gets a `reason` and does not hide the rest. */
export async function describeWorktrees(context: Context, options: ListOptions): Promise<WorktreeInfo[]> {
  const details = options.details ?? false;
  const all: WorktreeInfo[] = [];
  for (const clone of await chooseClones(context, options)) {
    const { records, unrecorded } = takeInventory(clone);
    all.push(...(await mapLimited(records, PARALLEL_DETAILS, (record) => describeWorktree(clone, record, details))));
    const others = unrecorded.filter(({ gitDir }) => isPresent(gitDir));
    all.push(...(await mapLimited(others, PARALLEL_DETAILS, (other) => describeOther(clone, other, details))));
  }
  return all;
}

export async function describeWorktree(clone: Clone, record: WorktreeRecord, details: boolean): Promise<WorktreeInfo> {
  const { branch, runId, baseCommit, createdAt, usedAt, phase, state, reason, metadata = {} } = record;
  const info = { ...blankInfo(clone, record.path), branch, runId, baseCommit, createdAt, usedAt, metadata };
  try {
    const lease = readLease(leaseSlot(clone, branch));
    const place = locateWorktree(clone, record);
    const live = lease?.liveness === 'live';
    const fault = place.kind === 'broken' ? place.why : phase === 'making' && !live ? 'it was never finished' : null;
    const given = live ? readEquipment({ clone, record }) : undefined;
    const described = {
      ...info,
      path: place.kind === 'present' ? place.path : record.path,
      state: decideState({ phase, state, place: effectivePlace(place, live), liveness: lease?.liveness }),
      holder: live ? lease.holder : null,
      pane: given?.pane?.id ?? null,
      ...sandboxFields(record, given),
      expiresAt: live ? lease.claim.expiresAt : null,
      reason: fault ?? reason,
    };
    return details && place.kind === 'present' && phase === 'ready'
      ? await withDetails(clone, described, record)
      : described;
  } catch (error) {
    return { ...info, state: 'preserved', reason: messageOf(error) };
  }
}

/** A worktree with no record is foreign. One whose record cannot be read is shown as preserved. */
async function describeOther(clone: Clone, other: Unrecorded, details: boolean): Promise<WorktreeInfo> {
  const { path, gitDir, unreadable } = other;
  const branch = await readHeadBranch(clone.git, gitDir).catch(logFailure(clone.context.logger, 'could not read HEAD'));
  const info = { ...blankInfo(clone, path), branch };
  if (unreadable) return { ...info, state: 'preserved', reason: unreadable.error.message };
  if (!isPresent(join(path, '.git'))) return { ...info, reason: 'its folder is not there' };
  return details ? withDetails(clone, info) : info;
}

async function withDetails(clone: Clone, info: WorktreeInfo, record?: WorktreeRecord): Promise<WorktreeInfo> {
  if (record) await collectPrivateGit({ clone, record });
  const git = gitIn(clone, info.path);
  const isSidecar = sidecarMatcher(record ?? { sidecarPatterns: [], sidecars: [] });
  // The worktree may be removed meanwhile.
  const unknown = logFailure(clone.context.logger, 'could not look into a worktree', { path: info.path });
  const [status, ahead] = await allOf([
    // Git would enter any repository that a sandboxed run has made, and start its filters.
    readStatus(git, { insideSubmodules: !record?.sandboxed }).catch(unknown),
    record ? countCommits(git, record.baseCommit, 'HEAD').catch(unknown) : null,
  ]);
  const uncommitted =
    status && changedPaths({ ...status, untracked: status.untracked.filter((path) => !isSidecar(path)) }).length;
  return { ...info, uncommitted, ahead };
}

function blankInfo({ root }: Clone, path: string): WorktreeInfo {
  const run = {
    runId: null,
    baseCommit: null,
    createdAt: null,
    usedAt: null,
    metadata: {},
    expiresAt: null,
    reason: null,
  };
  const details = { uncommitted: null, ahead: null, sandboxed: false, published: [] };
  return { path, branch: null, state: 'foreign', holder: null, pane: null, repo: root, ...run, ...details };
}

/** The clone at `repo`, or with `all` every clone that has used this home. */
export async function chooseClones(context: Context, { all, repo }: ListOptions): Promise<Clone[]> {
  return all ? listKnownClones(context) : [(await openSource(context, repo)).clone];
}

/** A linked worktree that no readable record accounts for. It is foreign, unless its record is `unreadable`. */
export interface Unrecorded extends Registration {
  path: string;
  unreadable: UnreadableRecord | undefined;
}

/** All of a clone's linked worktrees. The records come oldest first. */
export function takeInventory(clone: Clone): {
  records: WorktreeRecord[];
  unreadable: UnreadableRecord[];
  unrecorded: Unrecorded[];
} {
  // Read before the records, since a record is written before its registration.
  const registrations = listRegistrations(clone.commonDir);
  const { records, unreadable } = worktreeRecords.list(clone);
  records.sort((one, other) => one.createdAt.localeCompare(other.createdAt));
  const unrecorded = registrations.flatMap(({ path, gitDir, lockReason }) => {
    const id = readMark(gitDir);
    if (!path || records.some((record) => record.id === id || record.path === path)) return [];
    return { path, gitDir, lockReason, unreadable: unreadable.find(({ key }) => key === basename(path)) };
  });
  return { records, unreadable, unrecorded };
}
