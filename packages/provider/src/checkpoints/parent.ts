// What a fork starts from: a checkpoint, a run that has its worktree, or a delivered branch.
import {
  findBaselines,
  findRunBase,
  isAncestorIfPresent,
  type RunState,
  readCheckpoints,
  takeCheckpoint,
} from '@coppice/capture';
import { CoppiceError, invalidArgument, printable, shellWord } from '@coppice/core';
import { branchRef, findBranchNameFault, readCommit, readRef } from '@coppice/git';
import {
  CHECKPOINT_FORMAT,
  type CreateOptions,
  type CreateRequest,
  type DeliveryRecord,
  deliveryRecords,
  type Found,
  findWorktree,
  isUntrusted,
  type Source,
  suggestBranch,
  worktreeRecords,
} from '@coppice/store';
import { requireReady } from './checkpoint.ts';
import { findCheckpoint } from './names.ts';

/** What is known at once, so that the fork's worktree can be begun while the parent is still being read. */
export interface Parent {
  /** A commit that has most of the same files. */
  near: string;
  /** The branch that it is read from; undefined for a checkpoint. */
  needs?: string;
  untrusted: boolean;
  sandboxed: boolean;
  read(): Promise<RunState & { warnings?: string[] }>;
}

export function checkForkOptions(options: CreateOptions): void {
  const { fork } = options;
  if (fork === undefined) return;
  if (typeof fork !== 'string' || fork === '' || fork.includes('\0'))
    throw invalidArgument('fork must name a run or a checkpoint.', 'Give a branch, or BRANCH:NUMBER.');
  const other = (['from', 'base', 'pr', 'replay', 'pull'] as const).find((name) =>
    name === 'pull' ? options.pull : options[name] !== undefined,
  );
  if (other) {
    const hint = 'Leave one out. `coppice sync` moves a fork to another base afterwards.';
    throw invalidArgument(`A fork has the base and the baseline of its parent, so it takes no ${other}.`, hint);
  }
}

export async function findParent({ source, options }: CreateRequest, name: string): Promise<Parent> {
  const { clone } = source;
  const checkpoint = await findCheckpoint(clone, name);
  if (checkpoint) return fromState(source, checkpoint);
  const record = worktreeRecords.read(clone, name);
  const found = record ? { clone, record } : await findWorktree(clone.context, name, options.repo);
  if (found?.clone.commonDir === clone.commonDir) return fromWorktree(source, found, options.signal);

  const delivered = deliveryRecords.read(clone, name);
  const tip = findBranchNameFault(name) ? undefined : await readRef(clone.git, branchRef(name));
  const state = delivered && tip && (await describeDelivered(source, delivered, tip));
  if (state) return { ...fromState(source, state), needs: name };
  const latest = (await readCheckpoints(clone.git, name)).at(-1);
  const word = printable(shellWord(name));
  const suggestion = tip || latest ? '' : await suggestBranch(clone, name, ['worktree', 'delivered']);
  const otherwise = latest
    ? `--fork ${word}:${latest.number} starts from its last checkpoint.`
    : '`coppice status` shows the runs.';
  throw new CoppiceError(
    'INVALID_REF',
    `No run of this clone has a worktree or a delivered branch "${printable(name)}".${suggestion}`,
    {
      hint: tip ? `--from ${word} starts a run on top of that branch.` : otherwise,
      branch: name,
    },
  );
}

export function fromState({ clone }: Source, state: RunState): Parent {
  const { branch, head, untrusted, sandboxed } = state.note;
  return { near: head, untrusted: untrusted || isUntrusted(clone, branch), sandboxed, read: async () => state };
}

async function fromWorktree(source: Source, found: Found, signal: AbortSignal | undefined): Promise<Parent> {
  const { branch, initialCommit, untrusted, sandboxed = false, restoring } = found.record;
  const place = requireReady(found);
  // Until a restore is finished, the files are a mix.
  const meant = restoring && (await readCheckpoints(found.clone.git, branch)).find(({ ref }) => ref === restoring.to);
  if (meant) return fromState(source, meant);
  const read = async (): ReturnType<Parent['read']> => {
    const { checkpoint, state } = await takeCheckpoint(found, place, { reason: 'fork', signal });
    return { ...checkpoint, warnings: state.warnings };
  };
  return { near: initialCommit, needs: branch, untrusted, sandboxed, read };
}

/** A delivered branch needs no checkpoint: its tip has all of its work, and no sidecar. */
async function describeDelivered(
  { clone, head }: Source,
  delivered: DeliveryRecord,
  tip: string,
): Promise<RunState | undefined> {
  const { git } = clone;
  const { branch, runId, target, baselineMixedIn, lostBaseline } = delivered;
  const [base, { tree }] = await Promise.all([findRunBase(git, tip, { delivered, head }), readCommit(git, tip)]);
  if (!base) return undefined;
  const { recordedBase: baseCommit, takenIn } = base;
  const hasGrown = await isAncestorIfPresent(git, delivered.commit, tip);
  const [baseline = null] = hasGrown ? [delivered.baseline] : await findBaselines(git, ['--no-walk', baseCommit]);
  const lost = lostBaseline ?? ((baseline === null && delivered.baseline) || undefined);
  const startCommit = delivered.startCommit ?? baseCommit;
  const mixed = { baselineMixedIn: baselineMixedIn || lost !== undefined, lostBaseline: lost };
  const note: RunState['note'] = {
    ...{ version: CHECKPOINT_FORMAT, branch, runId, worktreeId: runId, recordedBase: baseCommit },
    createdAt: delivered.deliveredAt,
    ...{ reason: 'fork', label: null, head: tip, headBranch: branch, tip, index: null, stopped: null },
    lineage: { startCommit, baseCommit, baseline, takenIn, target, ...mixed },
    ...{ untrusted: false, sandboxed: false, submodules: [] },
    sidecars: { since: tip, patterns: [], paths: [], blocks: [] },
  };
  return { commit: tip, tree, note };
}
