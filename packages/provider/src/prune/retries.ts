import { dirname, join } from 'node:path';
import { attempt, DAY_MS, listRecordFiles, readRecord, removeFile, statIfPresent } from '@coppice/core';
import { type Clone, STORED, storedFile, worktreeRecords } from '@coppice/store';
import type { PruneJob } from './job.ts';

const KEPT_MS = 7 * DAY_MS;

/** Keys and the results of endings go after a week, once their run has no worktree. Every run leaves some, so they get no row. */
export function pruneRetryRecords({ dryRun }: PruneJob, clone: Clone): void {
  if (dryRun) return;
  const latest = new Set(worktreeRecords.list(clone).records.map(({ runId }) => runId));
  const isOld = (file: string): boolean => Date.now() - (statIfPresent(file)?.mtimeMs ?? Date.now()) >= KEPT_MS;
  const listOld = (format: { file: string }): string[] => {
    const folder = dirname(storedFile(format, clone.store));
    return listRecordFiles(folder)
      .map((name) => join(folder, name))
      .filter(isOld);
  };
  for (const file of listOld(STORED.outcomes)) {
    if (!latest.has(attempt(() => readRecord(file, STORED.outcomes))?.runId ?? '')) removeFile(file);
  }
  for (const file of listOld(STORED.key)) {
    const runId = attempt(() => readRecord(file, STORED.key))?.runId ?? '';
    if (!latest.has(runId) && !statIfPresent(storedFile(STORED.outcomes, clone.store, runId))) removeFile(file);
  }
}
