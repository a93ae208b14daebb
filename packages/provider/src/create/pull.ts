// Brings a branch up to the remote's branch of the same name, only ever forwards.
import { CoppiceError, hasCode, messageOf, printable, shellWord } from '@coppice/core';
import {
  branchRef,
  diffTrees,
  fastForward,
  findCheckouts,
  GITLINK_MODE,
  isAncestor,
  readHeadBranch,
  readRef,
  updateRefs,
} from '@coppice/git';
import { describeEndedProcesses } from '@coppice/processes';
import {
  branchInUse,
  type CreateRequest,
  fetchBranchIfPresent,
  gitIn,
  openRemote,
  type PresentWorktree,
} from '@coppice/store';
import { stopRun } from '../equipment/stop.ts';
import { deleteBranch } from '../removal/delete-branch.ts';
import type { Meeting } from './existing.ts';

interface Fetched {
  remote: string;
  commit: string;
}

/** Undefined if the remote has no such branch. */
export async function fetchOwnBranch({
  source,
  gitConfig,
  config,
  options,
  branch,
}: CreateRequest): Promise<Fetched | undefined> {
  const remote = openRemote(source.clone, gitConfig, { ...options, remote: options.remote ?? config.remote });
  const fetched = await fetchBranchIfPresent(remote, branch);
  return fetched && { remote: remote.remote, commit: fetched.commit };
}

export async function pullBranch({ hold, existing, onFailure }: Meeting, fetched: Fetched): Promise<void> {
  const { clone, branch } = hold;
  const { commit } = fetched;
  const ref = branchRef(branch);
  const tip = await readRef(clone.git, ref);
  if (tip && (await isAncestor(clone.git, commit, tip))) return;
  if (tip && !(await isAncestor(clone.git, tip, commit))) throw diverged(branch, fetched);
  if (existing) return pullInto(existing, tip, fetched);

  const [checkout] = await findCheckouts(clone.git, clone.commonDir, branch);
  if (checkout) throw branchInUse(branch, checkout);
  hold.lease.assertHeld();
  await updateRefs(clone.git, [{ ref, from: tip ?? null, to: commit }], 'pull');
  onFailure(() =>
    tip
      ? updateRefs(clone.git, [{ ref, from: commit, to: tip }], 'put back')
      : deleteBranch(hold, commit, { kind: 'unchanged' }),
  );
}

/** The worktree's uncommitted work stays. */
async function pullInto(
  { run, gitDir }: PresentWorktree,
  tip: string | undefined,
  { remote, commit }: Fetched,
): Promise<void> {
  const { clone, branch, record } = run;
  const refuse = (why: string, cause?: unknown): CoppiceError =>
    new CoppiceError('WORKTREE_DIRTY', `${record.path} cannot follow ${printable(`${remote}/${branch}`)}: ${why}`, {
      hint: 'Nothing in it was changed. Start the run without --pull, and merge there.',
      path: record.path,
      branch,
      cause,
    });
  run.warnings.push(...describeEndedProcesses((await stopRun(run, undefined)).endedProcesses));
  if (!tip || (await readHeadBranch(clone.git, gitDir)) !== branch) throw refuse('it is not on its branch.');
  // Git would leave the submodule where it is, and the next delivery would then move it back.
  const moved = (await diffTrees(clone.git, tip, commit)).find(({ oldMode, mode }) =>
    [oldMode, mode].includes(GITLINK_MODE),
  );
  if (moved) throw refuse(`the new commits change the submodule ${printable(moved.path)}.`);
  run.lease.assertHeld();
  await fastForward(gitIn(clone, record.path), commit).catch((error: unknown) => {
    throw hasCode(error, 'GIT_FAILED') ? refuse(messageOf(error), error) : error;
  });
}

function diverged(branch: string, { remote }: Fetched): CoppiceError {
  const [ours, theirs] = [printable(shellWord(branch)), printable(shellWord(`${remote}/${branch}`))];
  return new CoppiceError('BRANCH_DIVERGED', `${ours} and ${theirs} each have commits that the other lacks.`, {
    hint: `Start the run without --pull and merge ${theirs} there. --if-exists fresh --from ${theirs} saves yours and starts at the remote's.`,
    branch,
    remote,
  });
}
