import { dirname, join } from 'node:path';
import { DAY_MS, deleteTree, listOwnFolders, removeIfEmpty, statIfPresent } from '@coppice/core';
import { logsFolder } from '@coppice/store';
import { isAtWork, peekAtRecord } from '../background/runs.ts';
import { keepOnFailure, measurePaths, type PruneJob, removeAndList } from './job.ts';

const LOG_DAYS = 7;
/** A run writes its record just after it makes its folder. */
const STARTING_MS = 60_000;

/** A log goes a week after its run has ended, whichever clone it is from. `--older-than` sets that age for the chosen clones. */
export async function pruneLogs(job: PruneJob): Promise<void> {
  const top = logsFolder(job.context.home);
  for (const key of listOwnFolders(top)) {
    const clone = job.clones.find((one) => one.key === key);
    const limit = (clone || job.all ? job.olderThanMs : null) ?? LOG_DAYS * DAY_MS;
    const inClone = { ...job, repo: clone?.root ?? null };
    for (const path of listBelow(join(top, key)).flatMap(listBelow))
      await keepOnFailure(inClone, { kind: 'log', path, branch: null }, () => pruneLog(inClone, path, limit));
  }
}

async function pruneLog(job: PruneJob, path: string, limit: number): Promise<void> {
  const record = peekAtRecord(path);
  const since = record ? Date.parse(record.seenAt) : (statIfPresent(path)?.mtimeMs ?? Date.now()) + STARTING_MS;
  if ((record && isAtWork(record)) || Date.now() - since < limit) return;
  const reason = record ? `the log of run ${record.runId}, which has ended` : 'the log of a run that was cut off';
  const entry = { kind: 'log', path, branch: record?.branch ?? null, reason, bytes: measurePaths([path]) };
  await removeAndList(job, entry, () => {
    deleteTree(path);
    removeIfEmpty(dirname(path));
    removeIfEmpty(dirname(dirname(path)));
  });
}

function listBelow(folder: string): string[] {
  return listOwnFolders(folder).map((name) => join(folder, name));
}
