// Reads each run's facts and finds its work. Runs may start and end meanwhile.
import { availableParallelism } from 'node:os';
import { findWork, type PeekedWork, peekAtWork } from '@coppice/capture';
import { attempt, hasCode, mapLimited, messageOf, printable } from '@coppice/core';
import { retryBriefly } from '@coppice/git';
import {
  type Clone,
  deliveryRecords,
  locateWorktree,
  publishedRecords,
  type RunStatus,
  type Source,
  type WorktreeRecord,
  worktreeRecords,
} from '@coppice/store';
import { readLastLine } from '../background/runs.ts';
import { readEquipment } from '../equipment/equipment.ts';
import { describeWorktree } from '../query/list.ts';
import { listDelivered } from '../query/list-delivered.ts';

export interface FoundRun {
  row: RunStatus;
  hasBaseline: boolean;
  /** Undefined while its worktree is being made, or if that cannot be read. */
  work: PeekedWork | undefined;
}

/** The git of the source's clone writes its objects into `scratch`. */
export interface Reading {
  source: Source;
  scratch: string;
  warnings: string[];
}

/** The worktrees are read before the delivered branches, so that a run which ends in between is among the second. */
export async function readRuns(reading: Reading): Promise<FoundRun[]> {
  const { clone } = reading.source;
  const { records, unreadable } = worktreeRecords.list(clone);
  for (const { error } of unreadable) reading.warnings.push(`${error.message} ${error.hint}`);
  const read = await mapLimited(records, 2 * availableParallelism(), (record) => readWorktreeRun(reading, record));
  const inWorktrees = read.flatMap((run) => run ?? []);
  const taken = new Set(inWorktrees.map(({ row }) => row.branch));
  const delivered = (await readDeliveredRuns(reading)).filter(({ row }) => !taken.has(row.branch));
  return [...inWorktrees, ...delivered].sort((one, other) => one.row.since.localeCompare(other.row.since));
}

/** Undefined if the worktree has gone since it was listed. */
async function readWorktreeRun(reading: Reading, record: WorktreeRecord): Promise<FoundRun | undefined> {
  const { clone } = reading.source;
  const { branch, runId, command } = record;
  const { state, holder, path } = await describeWorktree(clone, record, false);
  const given = readEquipment({ clone, record });
  let failure: string | undefined;
  const work = await findWorkOf(reading, record).catch((error: unknown) => {
    if (hasCode(error, 'CANCELLED')) throw error;
    failure = messageOf(error);
    return undefined;
  });

  const now = worktreeRecords.read(clone, branch);
  if (!now) return undefined;
  // An ending moves the folder away, and a sync gives it another base. What was read meanwhile may mix two states.
  const hasChanged = now.id !== record.id || now.phase !== record.phase || now.baseCommit !== record.baseCommit;
  if (hasChanged) return readWorktreeRun(reading, now);
  if (record.phase === 'removing' && deliveryRecords.read(clone, branch)?.runId === runId) return undefined;
  if (failure) reading.warnings.push(`The work of ${printable(branch)} could not be read: ${failure}`);
  const row: RunStatus = {
    branch,
    state: state === 'foreign' ? 'preserved' : state,
    runId,
    task: given?.task ?? branch,
    metadata: record.metadata ?? {},
    command,
    since: holder?.since ?? record.usedAt,
    exitCode: null,
    path,
    ports: given && holder?.runId === given.runId ? given.ports : null,
    lastLine: readLastLine(clone, record),
    fenced: isKnownFenced(clone, branch),
    ...notYetCompared(),
  };
  return { row, hasBaseline: record.baseline === work?.baseCommit, work };
}

async function findWorkOf({ source, scratch }: Reading, record: WorktreeRecord): Promise<PeekedWork | undefined> {
  const { clone } = source;
  if (record.phase !== 'ready') return undefined;
  // During a sync the files may show a conflict, or be halfway to their new state.
  const before = record.syncing?.before;
  if (before) return { baseCommit: record.baseCommit, head: before.commit, files: before.files };
  const place = locateWorktree(clone, record);
  if (place.kind === 'present') {
    // A live run may delete a file between git's listing it and reading it.
    return retryBriefly(() => peekAtWork({ clone, record }, place, scratch));
  }
  const { baseCommit, commit } = await findWork(source, record.branch, { repo: clone.root }, 'warn');
  return { baseCommit, head: commit, files: commit };
}

async function readDeliveredRuns({ source: { clone }, warnings }: Reading): Promise<FoundRun[]> {
  const branches = await listDelivered(clone.context, { repo: clone.root, details: true });
  const { records: readable, unreadable } = deliveryRecords.list(clone);
  for (const { error } of unreadable) warnings.push(`${error.message} ${error.hint}`);
  const records = new Map(readable.map((record) => [record.branch, record]));
  return branches.flatMap(({ branch, runId, command, exitCode, deliveredAt, baseCommit, commit, ...found }) => {
    const record = records.get(branch);
    if (!record) return [];
    const state = found.merged ? 'merged' : found.applied ? 'applied' : 'delivered';
    const facts = {
      runId,
      task: record.task ?? branch,
      metadata: record.metadata ?? {},
      command,
      since: deliveredAt,
      exitCode,
      path: null,
      ports: null,
      lastLine: readLastLine(clone, record),
      fenced: isKnownFenced(clone, branch),
    };
    const row: RunStatus = { branch, state, ...facts, ...notYetCompared() };
    const work = { baseCommit, head: commit, files: commit };
    return { row, hasBaseline: record.baseline === baseCommit, work };
  });
}

/** A damaged claim is left for a push or `doctor` to report. */
function isKnownFenced(clone: Clone, branch: string): boolean {
  return attempt(() => publishedRecords.read(clone, branch)?.lost) ?? false;
}

function notYetCompared(): Pick<RunStatus, 'target' | 'behind' | 'files' | 'conflicts' | 'needsBaseline'> {
  return { target: null, behind: null, files: [], conflicts: [], needsBaseline: [] };
}
