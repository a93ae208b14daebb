// Makes a damaged record anew from what git knows. In doubt, it chooses the value that keeps work and holds back a push.

import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { findBaselines, findRunBase, isAncestorIfPresent, markerPattern } from '@coppice/capture';
import { attemptOrLog, randomId, readRecord } from '@coppice/core';
import {
  branchRef,
  findFilesWithText,
  findMergeBase,
  listRefs,
  readHeadBranch,
  readHeadLog,
  readRef,
  readReflog,
  resolveCommit,
  treeHasPath,
} from '@coppice/git';
import {
  type Clone,
  type DeliveryRecord,
  deliveryRecords,
  equipmentRecords,
  findTrustedRoot,
  isUntrusted,
  loadConfig,
  STORED,
  stashPinRef,
  storedFile,
  type WorktreeRecord,
} from '@coppice/store';
import { showsOwnBranch } from '../branches/delivered.ts';
import { type Examined, gitOf, readWholeMark } from './examined.ts';

const UNREADABLE = 'rebuilding a record without another that cannot be read';

type Start = Pick<WorktreeRecord, 'startCommit' | 'initialCommit' | 'baseCommit' | 'baseline'>;

/** Undefined if nothing says where the run began. */
export async function rebuildWorktreeRecord(clone: Clone, worktree: Examined): Promise<WorktreeRecord | undefined> {
  const { branch, path, gitDir } = worktree;
  const id = readWholeMark(gitDir);
  const delivered = attemptOrLog(clone.context.logger, UNREADABLE, () => deliveryRecords.read(clone, branch));
  const start = id && (await findStart(clone, worktree, delivered));
  if (!id || !start) return undefined;
  const source = await findTrustedRoot(clone);
  const config = await loadConfig(clone.context, source);
  const given = attemptOrLog(clone.context.logger, UNREADABLE, () => equipmentRecords.read(clone, branch));
  const pins = await listRefs(clone.git, [stashPinRef(id, '*')]);
  const marked = await findFilesWithText(gitOf(clone, worktree), markerPattern(id));
  const inStart = await Promise.all(marked.map((file) => treeHasPath(clone.git, start.initialCommit, file)));
  return {
    ...start,
    id,
    runId: given?.runId ?? id,
    command: given?.command ?? '',
    branch,
    path,
    registration: basename(gitDir),
    commonDir: clone.commonDir,
    source,
    createdAt: new Date(statSync(gitDir).birthtimeMs).toISOString(),
    usedAt: new Date().toISOString(),
    phase: 'ready',
    // Prune leaves a preserved worktree alone.
    state: 'preserved',
    reason: 'Its record was damaged, and was made anew.',
    delivering: null,
    dropBranchAt: null,
    madeBranch: !delivered && showsOwnBranch(await readReflog(clone.git, branchRef(branch))),
    target: delivered?.target ?? (await findTarget(clone, branch)),
    untrusted: isUntrusted(clone, branch),
    identity: null,
    sidecarPatterns: config.sidecars,
    cachePatterns: config.caches,
    sidecars: [],
    // With no text to compare, each block counts as edited, and a copy goes to the trash.
    blocks: marked.map((file, at) => ({ path: file, text: '', createdFile: !inStart[at] })),
    stashes: [...pins.values()].map((commit) => ({ commit, subject: commit.slice(0, 10) })),
    submoduleBaselines: [],
  };
}

/** Undefined if the branch is gone, or shares no history with the clone's HEAD. */
export async function rebuildDeliveryRecord(clone: Clone, branch: string): Promise<DeliveryRecord | undefined> {
  const { git } = clone;
  const commit = await readRef(git, branchRef(branch));
  const head = (await resolveCommit(git, 'HEAD')) ?? null;
  const baseCommit = commit && (await findRunBase(git, commit, { delivered: undefined, head }))?.recordedBase;
  if (!commit || !baseCommit) return undefined;
  const log = await readReflog(git, branchRef(branch));
  const earlier = log.map((entry) => entry.commit);
  const baselines = await findBaselines(git, [commit, ...earlier.slice(0, 500), '--not', 'HEAD']);
  const baseline = baselines.includes(baseCommit) ? baseCommit : null;
  return {
    ...blankDelivery(branch, commit),
    baseCommit,
    baseline,
    baselineMixedIn: baseline === null && baselines.length > 0,
    madeBranch: showsOwnBranch(log),
    target: await findTarget(clone, branch),
  };
}

/** With the baseline lost, the user's uncommitted work is among the run's. Its delivery inherits that from this record. */
export function noteMixedStart(clone: Clone, known: Partial<DeliveryRecord> & { branch: string }, start: string): void {
  deliveryRecords.write(clone, { ...blankDelivery(known.branch, start), ...known, baselineMixedIn: true });
}

function blankDelivery(branch: string, commit: string): DeliveryRecord {
  const run = { runId: randomId(), command: '', exitCode: null, deliveredAt: new Date().toISOString() };
  const work = { commit, baseCommit: commit, baseline: null, baselineMixedIn: false, applied: null };
  return { branch, ...run, ...work, madeBranch: false, target: null };
}

async function findStart(clone: Clone, worktree: Examined, delivered?: DeliveryRecord): Promise<Start | undefined> {
  const git = gitOf(clone, worktree);
  const [head, main] = [await resolveCommit(git, 'HEAD'), await resolveCommit(clone.git, 'HEAD')];
  if (!head) return undefined;
  const baselines = await findBaselines(git, main ? [head, '--not', main] : [head]);
  const originFile = storedFile(STORED.origin, worktree.gitDir);
  const initialCommit =
    attemptOrLog(clone.context.logger, UNREADABLE, () => readRecord(originFile, STORED.origin))?.commit ??
    baselines[0] ??
    (await readHeadLog(git, worktree.gitDir)).at(-1)?.commit ??
    (main && (await findMergeBase(git, head, main)));
  if (!initialCommit) return undefined;
  if (delivered && (await isAncestorIfPresent(git, delivered.commit, head))) {
    const { commit, baseCommit, baseline } = delivered;
    return { startCommit: commit, initialCommit: commit, baseCommit, baseline };
  }
  const isBaseline = (await findBaselines(git, ['--no-walk', initialCommit])).length > 0;
  const startCommit = (isBaseline && (await resolveCommit(git, `${initialCommit}^`))) || initialCommit;
  return { startCommit, initialCommit, baseCommit: initialCommit, baseline: isBaseline ? initialCommit : null };
}

async function findTarget({ git, commonDir }: Clone, branch: string): Promise<string | null> {
  const current = await readHeadBranch(git, commonDir);
  return current === null || current === branch ? null : branchRef(current);
}
