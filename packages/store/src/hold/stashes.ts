// All worktrees of a clone share one stash list, so `git stash; git stash pop` on a clean tree pops the user's stash.
import { hasCode, printable } from '@coppice/core';
import { readReflog, updateRefs } from '@coppice/git';
import { stashPinRef } from '../clone/ref-names.ts';
import { type Run, saveRecord } from './hold.ts';
import { saveCommit } from './saved-refs.ts';

export const STASH_REF = 'refs/stash';

export async function pinStashes(run: Run): Promise<void> {
  const { git } = run.clone;
  const known = new Set(run.record.stashes.map(({ commit }) => commit));
  const fresh = (await readReflog(git, STASH_REF)).filter(({ commit }) => !known.has(commit) && known.add(commit));
  if (fresh.length === 0) return;
  saveRecord(run, { stashes: [...run.record.stashes, ...fresh] });
  const pins = fresh.map(({ commit }) => ({ ref: stashPinRef(run.record.id, commit), to: commit }));
  await updateRefs(git, pins, 'pin stashes');
}

/** Saves each stash that vanished since it was pinned, and warns of those and of any that the run left. */
export async function checkStashes(run: Run): Promise<void> {
  const { clone, record, branch, warnings } = run;
  const now = await readReflog(clone.git, STASH_REF);
  const [listed, pinned] = [now, record.stashes].map((stashes) => new Set(stashes.map(({ commit }) => commit)));
  for (const { commit, subject } of record.stashes) {
    if (listed?.has(commit)) continue;
    const advice = await saveCommit(clone.git, branch, 'stash', commit).then(
      (ref) => `Get it back with \`git stash store ${ref}\`.`,
      (error: unknown) => {
        if (!hasCode(error, 'OBJECTS_MISSING')) throw error;
        return `It is damaged, so it was not saved. Its commit was ${commit}.`;
      },
    );
    warnings.push(
      `The stash "${printable(subject)}" vanished during the run; if the run popped it, its changes count as the run's. ${advice}`,
    );
  }
  for (const { commit, subject } of now) {
    const isFromBranch = subject.startsWith(`WIP on ${branch}:`) || subject.startsWith(`On ${branch}:`);
    if (pinned?.has(commit) || !isFromBranch) continue;
    warnings.push(
      `The run left a stash, which is not on the branch: "${printable(subject)}". See \`git stash show -p ${commit.slice(0, 10)}\`.`,
    );
  }
}

export function unpinStashes(run: Run): Promise<void> {
  const updates = run.record.stashes.map(({ commit }) => ({ ref: stashPinRef(run.record.id, commit), to: null }));
  return updateRefs(run.clone.git, updates, 'unpin stashes');
}
