import { join } from 'node:path';
import { diffToReplay, nameTree, type Replay } from '@coppice/capture';
import { allOf, deleteTree, readEntries, removeFile } from '@coppice/core';
import {
  branchRef,
  type Git,
  isAttributesFile,
  keepNewObjects,
  resetHard,
  switchTrees,
  trustIndex,
  updateRefs,
} from '@coppice/git';
import type { CreateRequest, Run } from '@coppice/store';
import { type InPlace, moveSpareIn } from '../pool/claim.ts';
import { readConditions } from '../pool/conditions.ts';
import { noteOrigin } from '../pool/recycle.ts';
import { checkoutOptions, type EarlyCheckout, type EarlyStart } from './early-checkout.ts';

/** What the steps that ran side by side have made. */
export interface Parts extends EarlyStart {
  gitDir: string;
  replay: Replay;
}

/** Takes the files, the index and the branch, which is at `branchAt`, to the worktree's first commit. */
export async function checkOut(
  request: CreateRequest,
  run: Run,
  git: Git,
  parts: Parts,
  branchAt: string,
): Promise<void> {
  const { gitDir, replay, spare, early } = parts;
  const { initialCommit: commit, startCommit, commonDir, untrusted } = run.record;
  const inPlace = spare
    ? await moveSpareIn(spare, run, gitDir, replay)
    : early && (await awaitEarlyCheckout(run, git, early, parts));
  const { at, changes = [], inherited = null } = inPlace ?? {};
  const [switched] = await allOf([
    at !== undefined &&
      switchTrees(git, { from: at, to: commit, changes }, request.gitConfig, {
        onSpawn: (pid) => run.lease.addWorker(pid),
      }),
    keepBaseline(run, branchAt),
  ]);
  if (!switched && early) emptyWorktree(git.cwd, gitDir);
  if (!switched) await resetHard(git, commit, checkoutOptions(run));

  const conditions = readConditions(request, git.cwd);
  if (!conditions) return;
  const { size: poolSize, keep } = request.config.pool;
  const tree = nameTree(startCommit, replay);
  noteOrigin(gitDir, { ...conditions, commonDir, commit, tree, poolSize, keep: untrusted ? [] : keep, inherited });
}

async function awaitEarlyCheckout(
  { record }: Run,
  git: Git,
  { tree, done }: EarlyCheckout,
  { gitDir, replay }: Parts,
): Promise<InPlace | undefined> {
  if (!(await done)) return undefined;
  const changes = await diffToReplay(git, tree, record.startCommit, replay);
  // New attributes change how the other files come out.
  if (changes.some(({ path }) => isAttributesFile(path))) return undefined;
  if (changes.length > 0) trustIndex(join(gitDir, 'index'));
  return { at: tree, changes, inherited: null };
}

/** No run has been in the worktree yet, so all that it holds is git's. */
function emptyWorktree(path: string, gitDir: string): void {
  removeFile(join(gitDir, 'index'));
  for (const { name } of readEntries(path)) if (name !== '.git') deleteTree(join(path, name));
}

/** Until the branch reaches the baseline, a gc may prune its objects, and files that are in place would not show that. */
async function keepBaseline({ clone, branch, record }: Run, from: string): Promise<void> {
  const { initialCommit: to, startCommit } = record;
  if (from !== to) await updateRefs(clone.git, [{ ref: branchRef(branch), from, to }], 'baseline');
  // The branch's log reaches `from`.
  const made = [from, to].filter((commit) => commit !== startCommit);
  if (made.length > 0) await keepNewObjects(clone.git, clone.commonDir, made, startCommit);
}
