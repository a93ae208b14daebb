import { measureDiskUsage, messageOf, throwIfAborted } from '@coppice/core';
import type { Clone, Context, Pruned, PruneEntry } from '@coppice/store';
import type { Rules } from './decide.ts';

/** One call of prune, which each step adds its rows to. */
export interface PruneJob extends Rules, Omit<Pruned, 'freedBytes'> {
  context: Context;
  all: boolean;
  clones: readonly Clone[];
  /** The root of the clone that the current step works on. */
  repo: string | null;
  emptyTrash: boolean;
  /** Null unless saved refs are to expire. */
  expireSavedMs: number | null;
  expireCheckpointsMs: number | null;
  signal: AbortSignal | undefined;
  /** A folder outside the clone and the home, for trials that must leave no trace. */
  scratch(): string;
}

export type Subject = Pick<PruneEntry, 'kind' | 'path' | 'branch'>;

export function keep(job: PruneJob, subject: Subject, reason: string): void {
  job.kept.push({ ...subject, repo: job.repo, reason, bytes: 0 });
}

export function listRemoved(job: PruneJob, entry: PruneEntry): void {
  job.removed.push({ ...entry, repo: job.repo });
}

/** Calls `remove`, unless this is a dry run, and lists the entry. `remove` returns false if the entry must stay after all. */
export function removeAndList(job: PruneJob, entry: PruneEntry, remove: () => unknown): Promise<void> {
  return keepOnFailure(job, entry, async () => {
    if (job.dryRun || (await remove()) !== false) listRemoved(job, entry);
  });
}

/** One broken entry is kept, with the failure as its reason, and the others go on. */
export async function keepOnFailure(job: PruneJob, subject: Subject, step: () => unknown): Promise<void> {
  throwIfAborted(job.signal);
  try {
    await step();
  } catch (error) {
    throwIfAborted(job.signal);
    keep(job, subject, messageOf(error));
  }
}

export function measurePaths(paths: readonly (string | undefined)[]): number {
  return paths.reduce((sum, path) => sum + (path ? measureDiskUsage(path) : 0), 0);
}
