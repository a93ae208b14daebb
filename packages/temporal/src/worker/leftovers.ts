// Worktrees that a worker made and no longer serves. Discarding one ends its processes and saves its work in the clone.
import { isEarlierBoot, isRunning, type ProcessId, sharesPids, thisMachine, thisProcess } from '@coppice/processes';
import type { Metadata, WorktreeInfo } from '@coppice/provider';
import type { WorkerClone } from './clone.ts';

interface Mark {
  workflowId: string | undefined;
  machine: ReturnType<typeof thisMachine>;
  process: ProcessId;
}

/** Tells a worker's runs from any others in the clone. */
export function markFor(workflowId: string | undefined): Metadata {
  return { temporalWorker: { workflowId, machine: thisMachine(), process: thisProcess() } satisfies Mark };
}

/** For a worker that starts. Another that shares the clone keeps its runs. */
export async function clearDeadRuns(clone: WorkerClone, onFailure: (error: unknown) => void): Promise<void> {
  for (const info of await clone.provider.list({ repo: clone.repo })) {
    const mark = markOf(info);
    if (!mark) continue;
    const { machine, process } = mark;
    const isDead = sharesPids(machine) ? !isRunning(process) : isEarlierBoot(machine) || !info.holder;
    if (isDead) await discard(clone, info).catch(onFailure);
  }
}

/** For a workflow that comes to the branch. Only one runs on it, so any worker's run there has been given up. */
export async function clearBranch(clone: WorkerClone, branch: string): Promise<void> {
  const info = await clone.provider.get(branch, { repo: clone.repo });
  if (info?.branch === branch && markOf(info)) await discard(clone, info);
}

function markOf({ metadata }: WorktreeInfo): Mark | undefined {
  return metadata.temporalWorker as Mark | undefined;
}

async function discard({ provider, repo }: WorkerClone, { branch, path, runId }: WorktreeInfo): Promise<void> {
  await provider.discard(branch ?? path, { repo, runId: runId ?? undefined, keepPublished: true });
}
