import { describeCheckpoint, readCheckpoints, takeCheckpoint } from '@coppice/capture';
import { CoppiceError, hasCode, messageOf, printable, shellWord } from '@coppice/core';
import { diffTreesOfEach } from '@coppice/git';
import {
  type Checkpointed,
  type CheckpointOptions,
  type Clone,
  type Context,
  deliveryRecords,
  type Found,
  findWorktree,
  type ListedCheckpoint,
  locateWorktree,
  notAWorktree,
  openSource,
  type Present,
  type PresentWorktree,
  type RepoOptions,
  reportStep,
  requireWorktree,
  worktreeBroken,
} from '@coppice/store';
import { withFenceLock } from '../branches/fence.ts';
import { checkFinalizeOptions } from '../branches/publish.ts';
import { checkLabel, findBaseOf } from './names.ts';
import { pushCheckpoint } from './push.ts';

export async function checkpointByName(
  context: Context,
  name: string,
  options: CheckpointOptions & RepoOptions,
): Promise<Checkpointed> {
  return checkpointWorktree(await requireWorktree(context, name, options.repo), options);
}

export async function checkpointWorktree(
  found: Found,
  options: CheckpointOptions & RepoOptions,
  reason: 'request' | 'interval' = 'request',
): Promise<Checkpointed> {
  const { clone, record } = found;
  const { label, signal, push, pushBaseline, pushTimeout } = options;
  checkLabel(label);
  const remote = await checkFinalizeOptions(clone, record.branch, {
    push,
    pushBaseline,
    pushTimeout,
    signal,
    repo: options.repo,
  });
  const take = async (): Promise<Checkpointed> => {
    reportStep(options, 'checkpoint', 'Taking a checkpoint');
    const { checkpoint, created, state } = await takeCheckpoint(found, requireReady(found), { reason, label, signal });
    if (remote) {
      reportStep(options, 'push', 'Pushing the checkpoint');
      await pushCheckpoint(found, checkpoint, remote, options);
    }
    return { ...describeCheckpoint(checkpoint), created, pushedTo: remote?.label ?? null, warnings: state.warnings };
  };
  return remote ? withFenceLock(clone, record.branch, signal, take) : take();
}

export function pushTimedCheckpoint(found: Found): Promise<Checkpointed> {
  const { checkpointPush: push, mayPushBaseline: pushBaseline } = found.record;
  return checkpointWorktree(found, { push, pushBaseline }, 'interval');
}

/** The next run may be the one to mend the worktree, so a failure does not keep it from starting. */
export async function checkpointAdopted(
  { run, gitDir }: PresentWorktree,
  signal: AbortSignal | undefined,
): Promise<void> {
  // A run that resolves a sync's conflicts finds files that no base describes, and the sync has saved the earlier ones.
  if (run.record.syncing) return;
  await takeCheckpoint(run, { path: run.record.path, gitDir }, { reason: 'adoption', signal }).catch(
    (error: unknown) => {
      if (hasCode(error, 'CANCELLED')) throw error;
      run.warnings.push(`No checkpoint could be taken of what the last run left: ${messageOf(error)}`);
    },
  );
}

export function requireReady({ clone, record }: Found): Present {
  const { branch, path, phase } = record;
  const place = locateWorktree(clone, record);
  if (phase === 'ready' && place.kind === 'present') return place;
  if (phase === 'ready' && place.kind === 'broken') throw worktreeBroken(record, place);
  const state = phase === 'making' ? 'is not ready yet' : 'is gone';
  throw new CoppiceError('WORKTREE_MISSING', `The worktree for ${printable(branch)} ${state}.`, {
    hint: `\`coppice list\` shows its state, and \`coppice checkpoint ${printable(shellWord(branch))} --list\` its checkpoints.`,
    branch,
    path,
  });
}

/** Checkpoints outlive their worktree and their branch. */
export async function listCheckpointsByName(
  context: Context,
  name: string,
  repo?: string,
): Promise<ListedCheckpoint[]> {
  const found = await findWorktree(context, name, repo);
  const { clone } = found ?? (await openSource(context, repo));
  const listed = await listCheckpoints(clone, found?.record.branch ?? name);
  if (found || listed.length > 0 || deliveryRecords.read(clone, name)) return listed;
  throw await notAWorktree(context, name, repo);
}

export async function listCheckpoints(clone: Clone, branch: string): Promise<ListedCheckpoint[]> {
  const all = await readCheckpoints(clone.git, branch);
  const pairs = all.map(async (checkpoint, at) => {
    const before = all[at - 1];
    const follows = before?.note.recordedBase === checkpoint.note.recordedBase;
    return [follows ? before.commit : await findBaseOf(clone, checkpoint), checkpoint.commit] as const;
  });
  const changes = await diffTreesOfEach(clone.git, await Promise.all(pairs));
  return all.map((checkpoint, at) => ({
    ...describeCheckpoint(checkpoint),
    files: (changes[at] ?? []).map(({ path, status }) => ({ path, status })),
  }));
}
