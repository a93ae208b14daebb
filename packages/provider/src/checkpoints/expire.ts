import { join } from 'node:path';
import { gitAt, readCheckpoints, type StoredCheckpoint } from '@coppice/capture';
import { isPresent } from '@coppice/core';
import { listRefs, updateRefs } from '@coppice/git';
import { type Clone, checkpointRefs, publishedRecords, worktreeRecords } from '@coppice/store';

export interface BranchCheckpoints {
  branch: string;
  expired: StoredCheckpoint[];
  kept: StoredCheckpoint[];
}

/** Sorts each branch's checkpoints by their age. Those that an unfinished restore needs, or that are published, do not expire. */
export async function judgeCheckpoints(clone: Clone, expireMs: number | null): Promise<BranchCheckpoints[]> {
  const all = await readCheckpoints(clone.git);
  const { records } = all.length > 0 ? worktreeRecords.list(clone) : { records: [] };
  const needed = records.flatMap(({ restoring }) => (restoring ? [restoring.to, restoring.saved] : []));
  const published = all.length > 0 ? publishedRecords.list(clone).records.map(({ checkpoint }) => checkpoint) : [];
  const branches = new Map<string, BranchCheckpoints>();
  for (const checkpoint of all) {
    const { branch, createdAt } = checkpoint.note;
    const isOld = expireMs !== null && Math.max(0, Date.now() - Date.parse(createdAt)) >= expireMs;
    const group = branches.get(branch) ?? { branch, expired: [], kept: [] };
    const isNeeded = needed.includes(checkpoint.ref) || published.includes(checkpoint.commit);
    group[isOld && !isNeeded ? 'expired' : 'kept'].push(checkpoint);
    branches.set(branch, group);
  }
  return [...branches.values()];
}

/** The refs in submodules go last, so that no checkpoint is left without its commits there. */
export async function deleteCheckpoints(clone: Clone, { branch, expired }: BranchCheckpoints): Promise<void> {
  await updateRefs(
    clone.git,
    expired.map(({ ref, commit }) => ({ ref, from: commit, to: null })),
    'expire',
  );
  const submodules = expired.flatMap(({ note }) => note.submodules);
  const homes = new Set(submodules.flatMap(({ home }) => (home ? join(clone.commonDir, home) : [])));
  if (homes.size === 0) return;
  const left = await readCheckpoints(clone.git, branch);
  const named = new Set(left.flatMap(({ note }) => note.submodules.map(({ files }) => files)));
  for (const home of [...homes].filter((one) => isPresent(join(one, 'HEAD')))) {
    const git = gitAt(clone.git, home);
    const unused = [...(await listRefs(git, [checkpointRefs(branch)]))].filter(([, commit]) => !named.has(commit));
    await updateRefs(
      git,
      unused.map(([ref, from]) => ({ ref, from, to: null })),
      'expire',
    );
  }
}
