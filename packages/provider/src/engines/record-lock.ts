import { join } from 'node:path';
import { type Lease, withShortLock } from '@coppice/lease';
import { branchKey, type Run } from '@coppice/store';

/** The handles of one run take turns at its record. */
export function withRecordLock<T>(
  { clone, branch, runId }: Run,
  request: { purpose: string; signal?: AbortSignal | undefined },
  step: (lock: Lease) => Promise<T>,
): Promise<T> {
  return withShortLock(join(clone.store, 'locks', `sidecars-${branchKey(branch)}`), { runId, ...request }, step);
}
