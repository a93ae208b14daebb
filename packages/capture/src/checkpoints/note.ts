// What a checkpoint says of itself, above all whose work is whose.
import { readHeadLog } from '@coppice/git';
import { CHECKPOINT_FORMAT, type CheckpointNote, deliveryRecords } from '@coppice/store';
import { readHistory } from '../history/run-history.ts';
import type { PresentState, Reader } from './present.ts';
import { describeSidecars } from './sidecars.ts';

export interface Occasion {
  reason: 'request' | 'adoption' | 'interval' | 'fork' | 'restore' | 'recovery';
  label?: string | undefined;
  signal?: AbortSignal | undefined;
}

export async function describeState(
  reader: Reader,
  state: PresentState,
  { reason, label }: Occasion,
  latest: CheckpointNote | undefined,
): Promise<CheckpointNote> {
  const { record } = reader;
  const { head, headBranch, tip, index, stopped, submodules } = state;
  const { branch, runId, untrusted } = record;
  const { lineage, sidecars } =
    latest && hasSameHistory(reader, state, latest) ? latest : await describeHistory(reader, state);
  return {
    ...{ version: CHECKPOINT_FORMAT, branch, runId, worktreeId: record.id, recordedBase: record.baseCommit },
    ...{ createdAt: new Date().toISOString(), reason, label: label ?? null },
    ...{ head, headBranch, tip, index, stopped, lineage, untrusted, sandboxed: record.sandboxed ?? false },
    sidecars: { ...sidecars, blocks: record.blocks.map(({ path, createdFile }) => ({ path, createdFile })) },
    submodules,
  };
}

/** Most checkpoints follow another with only files changed. The files matter here only if the run has left its base. */
function hasSameHistory({ record }: Reader, state: PresentState, latest: CheckpointNote): boolean {
  const { worktreeId, runId, recordedBase, lineage, head, tip, stopped } = latest;
  const isSameRun = worktreeId === record.id && runId === record.runId && lineage.target === record.target;
  const isOnBase = recordedBase === record.baseCommit && lineage.baseCommit === recordedBase;
  return isSameRun && isOnBase && head === state.head && tip === state.tip && !stopped && !state.stopped;
}

async function describeHistory(
  { clone, record, git, gitDir }: Reader,
  state: PresentState,
): Promise<Pick<CheckpointNote, 'lineage' | 'sidecars'>> {
  const { head, tip, stopped } = state;
  const { branch, target } = record;
  const run = { clone, record, branch, warnings: [] };
  const reflog = await readHeadLog(git, gitDir);
  const atHead = await readHistory(run, { git, reflog }, head, state.tree);
  // A rebase may not have reached the baseline yet, so until it ends the branch tells whose work is whose.
  const isRebasing = stopped?.operation === 'rebase' && tip !== null;
  const history = isRebasing ? await readHistory(run, { git, reflog }, tip, tip) : atHead;

  const delivered = record.madeBranch ? undefined : deliveryRecords.read(clone, branch);
  const lostBaseline = (history.baseline === null && record.baseline) || delivered?.lostBaseline;
  const lineage = {
    startCommit: (delivered?.baseCommit === record.baseCommit && delivered.startCommit) || record.startCommit,
    baseCommit: history.recordedBase,
    baseline: history.baseline,
    takenIn: [...new Set([...history.takenIn, ...(isRebasing ? atHead.upstream : [])])],
    baselineMixedIn: Boolean(lostBaseline || delivered?.baselineMixedIn || record.inherited?.baselineMixedIn),
    lostBaseline,
    target,
  };
  const own = [...new Set([...atHead.own, ...history.own].map(({ commit }) => commit))];
  return { lineage, sidecars: await describeSidecars(git, record, own) };
}
