// What was done about a conflict is kept under a ref until the sync succeeds, so that no try has to start afresh.
import { createHash } from 'node:crypto';
import { diffTrees, listRefs, mergeTrees, readRef, updateRefs } from '@coppice/git';
import { type Hold, savedRef } from '@coppice/store';
import type { Stop } from './plan.ts';

/** `resolving` is an attempt that was not finished. */
type Kind = 'resolved' | 'resolving';

/** Named for the change that does not fit, so that it is found again after the target has moved. */
export function resolutionRef({ branch }: Hold, kind: Kind, { commit: { parents, tree } }: Stop): string {
  return savedRef(
    branch,
    kind,
    createHash('sha256')
      .update([...parents, tree].join())
      .digest('hex'),
  );
}

/** The tree that was saved for this conflict, with what has changed below it since. Undefined if those conflict. */
export async function findResolution(hold: Hold, kind: Kind, stop: Stop): Promise<string | undefined> {
  const { git } = hold.clone;
  const saved = await readRef(git, resolutionRef(hold, kind, stop));
  if (!saved) return undefined;
  const { clean, tree } = await mergeTrees(git, { base: `${saved}^`, ours: stop.onto, theirs: saved });
  if (!clean) return undefined;
  // A resolution that kept the other side whole merges with anything, but says nothing of what that side has done since.
  const changed = await diffTrees(git, `${saved}^`, stop.onto);
  const settled = new Set((await diffTrees(git, `${saved}^`, saved)).map(({ path }) => path));
  return changed.some(({ path }) => stop.files.includes(path) && !settled.has(path)) ? undefined : tree;
}

/** Call it once the branch has them. */
export async function forgetResolutions({ clone: { git }, branch }: Hold): Promise<void> {
  const refs = await listRefs(git, [savedRef(branch, 'resolved', '*'), savedRef(branch, 'resolving', '*')]);
  await updateRefs(
    git,
    Array.from(refs.keys(), (ref) => ({ ref, to: null })),
    'synced',
  );
}
