import { type Git, hasObject, withoutLazyFetch } from '@coppice/git';
import type { CheckpointNote, WorktreeRecord } from '@coppice/store';

export type Inheritance = Pick<WorktreeRecord, 'startCommit' | 'baseCommit' | 'baseline' | 'target' | 'inherited'>;

/** What a worktree's record must say for the commits of `note` to count as its own work. */
export async function readInheritance(git: Git, { head, tip, lineage }: CheckpointNote): Promise<Inheritance> {
  const { baseCommit, baseline, takenIn, baselineMixedIn, target } = lineage;
  const ifPresent = async (commit: string | undefined): Promise<string | undefined> =>
    commit && (commit === baseCommit || (await hasObject(withoutLazyFetch(git), commit))) ? commit : undefined;
  // A run that has lost its baseline still has it on record, which is how the loss is noticed.
  const lost = baseline === null ? await ifPresent(lineage.lostBaseline) : undefined;
  return {
    startCommit: (await ifPresent(lineage.startCommit)) ?? baseCommit,
    baseCommit: lost ?? baseCommit,
    baseline: lost ?? baseline,
    target,
    inherited: { tips: [...new Set([head, tip ?? head])], upstream: [baseCommit, ...takenIn], baselineMixedIn },
  };
}
