import { join } from 'node:path';
import { DAY_MS, listOwnFolders, measureDiskUsage, readRecord, statIfPresent } from '@coppice/core';
import { readLease } from '@coppice/lease';
import { cloneAt, leaseSlot, STORED, storedFile, trashFolder } from '@coppice/store';
import { TRASH_DAYS } from '../removal/trash.ts';
import { keepOnFailure, type PruneJob } from './job.ts';
import { pruneLeftover } from './leftovers.ts';

/** Deletes what has expired, whichever clone it is from, and on request all that is from the clones being pruned. */
export function pruneTrash(job: PruneJob): Promise<void> {
  return forEachEntry(job, async (entry) => {
    const origin = entry.branch === null ? '' : ` of ${entry.branch}`;
    const isExpired = Date.now() - entry.since >= TRASH_DAYS * DAY_MS;
    if (!isExpired && !(job.emptyTrash && entry.isChosen && !entry.mayBeFilling)) return;
    const why = isExpired ? `older than ${TRASH_DAYS} days` : 'emptied on request';
    await pruneLeftover({ ...job, repo: entry.repo }, entry.folder, `trash${origin}, ${why}`, 'trash');
  });
}

/** Comes last, so that it shows what this prune has put there too. */
export async function listTrash(job: PruneJob): Promise<void> {
  const decided = new Set([...job.removed, ...job.kept].map(({ path }) => path));
  await forEachEntry(
    job,
    ({ folder, isChosen, branch, repo, files, since }) => {
      if (!isChosen) return;
      const [trashedAt, bytes] = [new Date(since).toISOString(), measureDiskUsage(folder)];
      job.trash.push({ path: join(folder, 'files'), files, branch, repo, trashedAt, bytes });
    },
    decided,
  );
  job.trash.sort((one, other) => one.trashedAt.localeCompare(other.trashedAt));
}

interface Entry {
  folder: string;
  branch: string | null;
  repo: string | null;
  files: string[];
  since: number;
  /** It is from a clone that is being pruned. */
  isChosen: boolean;
  /** The ending that made it still holds the branch. */
  mayBeFilling: boolean;
}

async function forEachEntry(
  job: PruneJob,
  step: (entry: Entry) => unknown,
  except?: Set<string | null>,
): Promise<void> {
  const top = trashFolder(job.context.home);
  for (const folder of listOwnFolders(top).map((name) => join(top, name))) {
    if (!except?.has(folder))
      await keepOnFailure(job, { kind: 'trash', path: folder, branch: null }, () => step(readEntry(job, folder)));
  }
}

function readEntry(job: PruneJob, folder: string): Entry {
  const record = readRecord(storedFile(STORED.trash, folder), STORED.trash);
  // An entry has no record if making it or deleting it was cut off.
  if (!record) {
    const since = statIfPresent(folder)?.mtimeMs ?? Date.now();
    return { folder, branch: null, repo: null, files: [], since, isChosen: job.all, mayBeFilling: false };
  }
  const { branch, files, commonDir, createdAt } = record;
  const clone = cloneAt(job.context, commonDir);
  const lease = readLease(leaseSlot(clone, branch));
  const isChosen = job.all || job.clones.some((one) => one.commonDir === commonDir);
  const mayBeFilling = lease?.liveness === 'live' && lease.holder.since <= createdAt;
  return { folder, branch, repo: clone.root, files, since: Date.parse(createdAt), isChosen, mayBeFilling };
}
