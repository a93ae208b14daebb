import { count, formatAge } from '@coppice/core';
import { type Clone, worktreeRecords } from '@coppice/store';
import { deleteCheckpoints, judgeCheckpoints } from '../checkpoints/expire.ts';
import { keep, type PruneJob, removeAndList } from './job.ts';

/** A checkpoint may be the only copy of some work, so they expire only on request. Each branch has one row. */
export async function pruneCheckpoints(job: PruneJob, clone: Clone): Promise<void> {
  for (const group of await judgeCheckpoints(clone, job.expireCheckpointsMs)) {
    const { branch, expired, kept } = group;
    const subject = { kind: 'checkpoint', path: null, branch };
    const newest = expired.at(-1);
    if (newest) {
      const age = formatAge(newest.note.createdAt);
      const reason = `${count(expired.length, 'checkpoint')}, the newest ${age} old (was ${newest.commit.slice(0, 10)})`;
      await removeAndList(job, { ...subject, reason, bytes: 0 }, () => deleteCheckpoints(clone, group));
    }
    if (kept.length > 0 && !worktreeRecords.read(clone, branch))
      keep(job, subject, `${count(kept.length, 'checkpoint')} of a run that has ended; see --expire-checkpoints`);
  }
}
