import { join } from 'node:path';
import { isPresent } from '@coppice/core';
import { listCommits, listRefs, tipsOf, updateRefs } from '@coppice/git';
import { remotePinRef } from '@coppice/store';
import type { PrivateDirectory } from './layout.ts';
import type { Frozen } from './registration.ts';

/**
 * The clone's remote-tracking branches know nothing of the run's fetches and pushes. These pins stand in for them, so
 * that what the run fetched is not taken for its work, and what it pushed is not rewritten.
 */
export async function pinRemoteCommits(own: PrivateDirectory, copy: Frozen, tip: string | null): Promise<void> {
  const { clone, record, commonDir } = own;
  const signs = [join(copy.gitDir, 'FETCH_HEAD'), join(commonDir, 'logs/refs/remotes'), join(commonDir, 'reftable')];
  if (!signs.some(isPresent)) return;
  const range = ['--ignore-missing', 'HEAD', ...(tip ? [tip] : []), '--not', record.initialCommit];
  const all = await listCommits(copy.git, range);
  if (all.length === 0) return;
  const pins = await listRefs(clone.git, [remotePinRef(record.id, '*', '*')]);
  const kinds = { fetched: [`--exclude=*/${record.branch}`, '--remotes'], published: ['--remotes'] };
  for (const [kind, remotes] of Object.entries(kinds) as [keyof typeof kinds, string[]][]) {
    const local = new Set((await listCommits(copy.git, [...range, ...remotes])).map(({ commit }) => commit));
    const newest = tipsOf(all.filter(({ commit }) => !local.has(commit)));
    const updates = newest.map((to) => ({ ref: remotePinRef(record.id, kind, to), to }));
    await updateRefs(
      clone.git,
      updates.filter(({ ref }) => !pins.has(ref)),
      'sandbox',
    );
  }
}

export async function unpinRemoteCommits({ clone, record }: PrivateDirectory): Promise<void> {
  const pins = await listRefs(clone.git, [remotePinRef(record.id, '*', '*')]);
  await updateRefs(
    clone.git,
    Array.from(pins.keys(), (ref) => ({ ref, to: null })),
    'sandbox',
  );
}
