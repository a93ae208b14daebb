import { join } from 'node:path';
import { collectPrivateGit } from '@coppice/capture';
import { readHeadBranch } from '@coppice/git';
import { describeHolder, type LeaseStatus, readLease } from '@coppice/lease';
import { isInUse } from '@coppice/processes';
import {
  type Clone,
  decideState,
  deliveryRecords,
  effectivePlace,
  type Hold,
  holdBriefly,
  isLockedByUser,
  leaseSlot,
  locateWorktree,
  type PresentWorktree,
  type WorktreeRecord,
  worktreeRecords,
} from '@coppice/store';
import { isOwnBranch } from '../branches/delivered.ts';
import { discardWorktree } from '../end/discard.ts';
import { deliverWorktree, describeDelivery } from '../end/finalize.ts';
import { readEquipment } from '../equipment/equipment.ts';
import { logFailure } from '../equipment/fallbacks.ts';
import { stopRun } from '../equipment/stop.ts';
import { withHold } from '../equipment/with-hold.ts';
import { keepOutOfPool } from '../pool/recycle.ts';
import { takeInventory } from '../query/list.ts';
import { recoverWorktree } from '../recovery/recover.ts';
import { mayRevoke } from '../recovery/stale-worktrees.ts';
import { deleteBranch } from '../removal/delete-branch.ts';
import { type Inspection, inspectContents } from './contents.ts';
import { type Decision, decideByContents, decideFromOutside } from './decide.ts';
import { keep, keepOnFailure, listRemoved, measurePaths, type PruneJob, type Subject } from './job.ts';

interface Verdict extends Decision {
  path: string;
  gitDir: string | undefined;
  /** Only if the worktree was looked into. */
  contents?: Inspection;
}

export async function pruneWorktrees(job: PruneJob, clone: Clone): Promise<void> {
  const { records, unreadable, unrecorded } = takeInventory(clone);
  for (const record of records) {
    await keepOnFailure(job, subjectOf(record), () => pruneWorktree(job, clone, record));
  }
  for (const { key, file, error } of unreadable) {
    const path = unrecorded.find((other) => other.unreadable?.key === key)?.path ?? file;
    keep(job, { kind: 'worktree', path, branch: null }, error.message);
  }
  for (const { path, gitDir } of unrecorded.filter((other) => !other.unreadable)) {
    const branch = await readHeadBranch(clone.git, gitDir).catch(logFailure(job.context.logger, 'could not read HEAD'));
    keep(job, { kind: 'worktree', path, branch }, 'foreign: not made by Coppice');
  }
}

/** The first look takes no lease, so that prune never blocks a run in a worktree that it keeps. */
async function pruneWorktree(job: PruneJob, clone: Clone, record: WorktreeRecord): Promise<void> {
  const { branch } = record;
  const lease = readLease(leaseSlot(clone, branch));
  const verdict = await decideFate(job, clone, record, lease);
  const hasDeadLease = lease && lease.liveness !== 'live' && locateWorktree(clone, record).kind === 'present';
  if (job.dryRun || (verdict.action === 'keep' && !hasDeadLease)) return report(job, clone, record, verdict);

  const hold = holdBriefly(clone, branch, 'coppice prune', (status) => mayRevoke(clone, branch, status));
  if (!hold) return keep(job, subjectOf(record), 'held: a run has just taken it');
  await withHold(hold, () => actUnderLease(job, hold)).finally(() => job.warnings.push(...hold.warnings));
}

/** Decides again, because anything may have happened since the first look. */
async function actUnderLease(job: PruneJob, hold: Hold): Promise<void> {
  const { clone, branch, lease } = hold;
  const record = worktreeRecords.read(clone, branch);
  if (!record) return;
  const verdict = await decideFate(job, clone, record, lease.previous);
  await report(job, clone, record, verdict, async () => {
    const worktree = await recoverWorktree(hold);
    if (worktree) await endWorktree(job, worktree, verdict);
  });
}

async function decideFate(job: PruneJob, clone: Clone, record: WorktreeRecord, lease?: LeaseStatus): Promise<Verdict> {
  const place = locateWorktree(clone, record);
  const where = { path: place.kind === 'present' ? place.path : record.path, gitDir: place.gitDir };
  const liveness = lease?.liveness;
  const state = decideState({ ...record, place: effectivePlace(place, liveness === 'live'), liveness });
  const facts = {
    state,
    phase: record.phase,
    holder: lease ? describeHolder(lease.holder) : null,
    broken: place.kind === 'broken' ? place.why : null,
    lockedByUser: place.gitDir !== undefined && isLockedByUser(place.gitDir),
  };
  const decision = decideFromOutside(facts, job);
  if (decision || place.kind !== 'present') return { action: 'keep', reason: state, ...decision, ...where };
  await collectPrivateGit({ clone, record });
  const contents = await inspectContents(job, clone, record, place);
  const verdict = { ...decideByContents(state, contents, job), ...where, contents };
  // An editor in a released worktree holds no lease, and nor does an engine that has come back to it.
  const isBusy = verdict.action !== 'keep' && state === 'idle' && isInUse(place.path);
  return isBusy ? { ...verdict, action: 'keep', reason: 'a process has its directory or a file open in it' } : verdict;
}

async function report(
  job: PruneJob,
  clone: Clone,
  record: WorktreeRecord,
  { action, reason, path, gitDir, contents }: Verdict,
  act?: () => Promise<void>,
): Promise<void> {
  const subject = { ...subjectOf(record), path };
  if (action === 'keep') {
    await act?.();
    return keep(job, subject, reason);
  }
  const equipment = readEquipment({ clone, record });
  const checkout = locateWorktree(clone, record).kind === 'present' ? path : undefined;
  const toTrash = contents?.toTrash.map((file) => join(path, file)) ?? [];
  const bytes = measurePaths([checkout, gitDir, equipment?.folder, equipment?.tmpDir]) - measurePaths(toTrash);
  const tip = action === 'drop-merged' ? contents?.tip : undefined;
  const fate =
    tip && (await wasMadeByCoppice(clone, record, tip)) ? `; its branch goes too (was ${tip.slice(0, 10)})` : '';
  await act?.();
  listRemoved(job, { ...subject, reason: reason + fate, bytes });
}

function subjectOf({ path, branch }: WorktreeRecord): Subject {
  return { kind: 'worktree', path, branch };
}

/** Carries out a decision on a whole worktree. Each action reads its files again, so a late edit is committed or stops it. */
async function endWorktree(job: PruneJob, worktree: PresentWorktree, { action, contents }: Verdict): Promise<void> {
  if (action === 'keep' || !contents) return;
  const { tip, mergedInto } = contents;
  const { run } = worktree;
  const { clone, record } = run;
  await stopRun(run, undefined, { signal: job.signal });
  // Prune is run to free disk space, so the folder must not become a spare.
  keepOutOfPool(worktree.gitDir);
  if (action === 'deliver') return void (await deliverWorktree(worktree, {}, { keepBranch: true }));

  const dropsBranch = action === 'drop-merged' && tip && mergedInto && (await wasMadeByCoppice(clone, record, tip));
  // If this is cut off between the worktree and its branch, the next prune knows the branch as a delivered one.
  if (dropsBranch) deliveryRecords.write(clone, describeDelivery(run, { ...record, commit: tip }));
  const { branchDeleted } = await discardWorktree(worktree, { keepBranch: true, onlyIfClean: true });
  if (dropsBranch && !branchDeleted) await deleteBranch(run, tip, { kind: 'merged', ...mergedInto });
}

/** Whether Coppice made the branch, with this worktree or with an earlier one. */
async function wasMadeByCoppice(clone: Clone, record: WorktreeRecord, tip: string): Promise<boolean> {
  if (record.madeBranch) return true;
  const earlier = deliveryRecords.read(clone, record.branch);
  return earlier?.baseCommit === record.baseCommit && isOwnBranch(clone, earlier, tip);
}
