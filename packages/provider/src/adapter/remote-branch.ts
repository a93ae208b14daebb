// For a clone that only serves runs. There the remote's branches count, and local ones are leftovers.
import { CoppiceError, printable, randomId, shellWord } from '@coppice/core';
import { branchRef, findCheckouts, isAncestor, listRefs, readRef, resolveCommit, updateRefs } from '@coppice/git';
import {
  branchInUse,
  deliveryRecords,
  fetchBranch,
  fetchBranchIfPresent,
  holdBranch,
  publishedRecords,
  type Remote,
  releaseHold,
  type Source,
  saveCommit,
  trackingRef,
} from '@coppice/store';
import { readFences, withFenceLock } from '../branches/fence.ts';
import { checkBranch } from '../create/branch-name.ts';
import { deleteBranch } from '../removal/delete-branch.ts';
import { openConfiguredRemote } from './look.ts';

/**
 * Puts the local branch where the remote's is, or deletes it if the remote has none. Its old tip is saved. This clone
 * gives up any claim to a published run on it, and forgets the runs that made it, which no other clone knows.
 */
export async function followRemote(source: Source, branch: string, signal?: AbortSignal): Promise<void> {
  const { clone } = source;
  checkBranch(branch);
  const ref = branchRef(branch);
  const wanted = (await fetchBranchIfPresent(await connect(source, signal), branch))?.commit;
  const isRecorded = publishedRecords.read(clone, branch) || deliveryRecords.read(clone, branch);
  if ((await readRef(clone.git, ref)) === wanted && !isRecorded) return;
  const hold = await holdBranch(clone, branch, { runId: randomId(), command: 'following the remote' });
  try {
    const [checkout] = await findCheckouts(clone.git, clone.commonDir, branch);
    if (checkout) throw branchInUse(branch, checkout);
    const tip = await readRef(clone.git, ref);
    if (tip && tip !== wanted) {
      await saveCommit(clone.git, branch, 'branch', tip);
      if (!(await deleteBranch(hold, tip, { kind: 'kept-elsewhere' }))) {
        const message = `${printable(branch)} was moved or checked out just now, and was kept.`;
        throw new CoppiceError('BRANCH_IN_USE', message, { hint: 'Try again.', branch });
      }
    }
    if (wanted && tip !== wanted) await updateRefs(clone.git, [{ ref, from: null, to: wanted }], 'follow the remote');
    deliveryRecords.remove(clone, branch);
    // The branch has no late work now. A claim that was lost would fence the next run on it too.
    await withFenceLock(clone, branch, signal, async () => publishedRecords.remove(clone, branch));
  } finally {
    releaseHold(hold);
  }
}

/** Git cannot keep `fix` beside `fix/login`. This clears away such a rival of `branch` if the remote no longer has it. */
export async function clearNameClashes(source: Source, branch: string, signal?: AbortSignal): Promise<void> {
  const { clone } = source;
  const [top = ''] = checkBranch(branch).split('/');
  const remote = await connect(source, signal);
  const folders = [branchRef(''), trackingRef(remote.remote, '')];
  const refs = await listRefs(
    clone.git,
    folders.map((folder) => folder + top),
  );
  const names = [...refs.keys()].map((ref) => ref.slice(folders.find((folder) => ref.startsWith(folder))?.length));
  for (const name of new Set(names.filter((name) => name.startsWith(`${branch}/`) || branch.startsWith(`${name}/`)))) {
    // A published run has yet to push its branch. The record alone may be that of a run that has ended elsewhere.
    const [fence] = publishedRecords.read(clone, name) ? await readFences(remote, [name]) : [];
    if (fence || (await fetchBranchIfPresent(remote, name))) continue;
    await followRemote(source, name, signal);
    await updateRefs(clone.git, [{ ref: trackingRef(remote.remote, name), to: null }], 'follow the remote');
  }
}

/** Whether the remote's branch has this commit. */
export async function isOnRemote(
  source: Source,
  branch: string,
  commit: string,
  signal?: AbortSignal,
): Promise<boolean> {
  const { git } = source.clone;
  const fetched = await fetchBranchIfPresent(await connect(source, signal), branch);
  return Boolean(fetched && (await resolveCommit(git, commit)) && (await isAncestor(git, commit, fetched.commit)));
}

/** Fetches a branch to land on, and returns it as a value for `onto`. Refuses if a push would publish local commits too. */
export async function fetchTarget(source: Source, branch: string, signal?: AbortSignal): Promise<string> {
  const { git, root } = source.clone;
  checkBranch(branch);
  // Read first: a landing beside this one pushes before it moves the local branch.
  const tip = await readRef(git, branchRef(branch));
  const connection = await connect(source, signal);
  const { commit } = await fetchBranch(connection, branch);
  const name = `${connection.remote}/${branch}`;
  if (!tip || (await isAncestor(git, tip, commit))) return name;
  throw new CoppiceError('BRANCH_DIVERGED', `In ${root}, ${printable(branch)} has commits that the remote lacks.`, {
    hint: `A landing would publish them. Push them, or reset the branch to ${printable(shellWord(name))}.`,
    branch,
  });
}

async function connect(source: Source, signal: AbortSignal | undefined): Promise<Remote> {
  const remote = await openConfiguredRemote(source);
  return { ...remote, git: { ...remote.git, signal } };
}
