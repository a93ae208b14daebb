import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, printable, readIfPresent } from '@coppice/core';
import {
  branchRef,
  findCheckouts,
  type Git,
  isAncestor,
  readHeadBranch,
  readOperationCommits,
  readRef,
  readRegistration,
  resolveCommit,
  updateRefs,
} from '@coppice/git';
import { type Found, moveRefDurably, saveCommit, saveUnreachable } from '@coppice/store';
import { findLeftBehind } from '../tree/left-behind.ts';
import { gitAt } from '../tree/submodule-repositories.ts';
import {
  addWarning,
  hasPrivateGit,
  type PrivateDirectory,
  readState,
  saveState,
  withPrivate,
  withScratch,
} from './layout.ts';
import {
  type Frozen,
  freezeRegistration,
  installWorkingState,
  listNamedObjects,
  stampRefs,
  stampWorkingState,
} from './registration.ts';
import { pinRemoteCommits } from './remote-pins.ts';
import { overrideSubmodulePrograms, warnOfRunFilters } from './run-programs.ts';
import { noteRunSettings } from './settings.ts';
import { withObjectsInClone } from './transfer.ts';

/**
 * For the end of each command, and for whoever is about to read a worktree. Needs no lease, and starts no process if
 * nothing has changed. A failure is only logged: the ending tries again, and keeps the worktree if it fails too.
 */
export async function collectPrivateGit(found: Found): Promise<void> {
  if (!hasPrivateGit(found)) return;
  await withPrivate(found, async (own) => {
    if (!hasPrivateGit(found)) return;
    if (own.cloneGitDir) await overrideSubmodulePrograms(own, own.cloneGitDir);
    await collect(own);
  }).catch((error: unknown) =>
    found.clone.context.logger.warn({ error: messageOf(error) }, "could not copy a sandboxed run's commits"),
  );
}

export function hasChanged(own: PrivateDirectory): boolean {
  const { refs, files } = readState(own);
  return stampRefs(own) !== refs || stampWorkingState(own.gitDir) !== files;
}

/** Returns false if the clone's registration does not show the run's, because it is ahead of that or gone. */
export async function collect(own: PrivateDirectory): Promise<boolean> {
  const { clone, record, cloneGitDir } = own;
  if (!hasChanged(own)) return cloneGitDir !== undefined;
  const state = readState(own);
  const refs = stampRefs(own);
  if (!state.isUsed && refs !== state.refs) saveState(own, { isUsed: true });
  return withScratch(own, async (scratch) => {
    const copy = freezeRegistration(own.git, own.gitDir, own.commonDir, scratch);
    const ref = branchRef(record.branch);
    const [tip = null, cloneTip = null] = [await readRef(own.git, ref), await readRef(clone.git, ref)];
    if (tip === state.tip && cloneTip !== tip) return false;

    const tips = [...(tip ? [tip] : []), ...(await listNamedObjects(copy))];
    const known = cloneTip ? [cloneTip] : [];
    const agreed = await withObjectsInClone(own, { from: copy.git, tips, known }, async () => {
      const now = await moveBranch(own, tip, state.tip);
      if (!cloneGitDir) return now;
      await pinRemoteCommits(own, copy, tip);
      await noteRunSettings(own, cloneGitDir);
      await warnOfRunFilters(own);
      if (stampWorkingState(cloneGitDir) !== state.cloneFiles) await saveOutsideCommits(own, cloneGitDir, tips);
      await detachUnlessOn(copy, now === tip ? record.branch : undefined);
      await installWorkingState(copy, cloneGitDir);
      return now;
    });
    saveState(own, { refs, files: copy.stamp, cloneFiles: stampWorkingState(cloneGitDir), tip: agreed });
    return cloneGitDir !== undefined;
  });
}

/** Returns where the clone's branch then is. A branch that the run deleted or renamed stays in the clone. */
async function moveBranch(own: PrivateDirectory, to: string | null, agreed: string | null): Promise<string | null> {
  const { clone, record } = own;
  const { branch } = record;
  const from = (await readRef(clone.git, branchRef(branch))) ?? null;
  if (to === null || to === from) return from;
  // While the run was on another branch, the user may have checked this one out. Then it is saved like any other.
  if (await isCheckedOutElsewhere(own)) return from;
  if (from !== null && from !== agreed && !(await isAncestor(clone.git, from, to))) {
    const saved = await saveCommit(clone.git, branch, 'rewritten', from);
    addWarning(
      own,
      `${printable(branch)} was moved both inside and outside the sandbox. It has the run's commits, and the others are saved as ${saved}.`,
    );
  }
  await moveRefDurably(clone.git, { ref: branchRef(branch), from, to }, 'sandbox', from ? [from] : []);
  return to;
}

/** The run's own worktree also counts as a checkout while it is rebasing or bisecting the branch. */
async function isCheckedOutElsewhere({ clone, record, cloneGitDir }: PrivateDirectory): Promise<boolean> {
  if (cloneGitDir && (await readHeadBranch(clone.git, cloneGitDir)) === record.branch) return false;
  const here = cloneGitDir && readRegistration(cloneGitDir).path;
  return (await findCheckouts(clone.git, clone.commonDir, record.branch)).some((path) => path !== here);
}

/** The clone has only the run's own branch. Another of the same name there is the user's. */
export async function detachUnlessOn({ git, gitDir }: Pick<Frozen, 'git' | 'gitDir'>, branch?: string): Promise<void> {
  const current = await readHeadBranch(git, gitDir);
  const head = current === null || current === branch ? undefined : await resolveCommit(git, 'HEAD');
  if (head) await updateRefs(git, [{ ref: 'HEAD', to: head }], 'sandbox');
  // The end of a rebase, and its abort, would set the branch that this names.
  for (const file of ['rebase-merge', 'rebase-apply'].map((folder) => join(gitDir, folder, 'head-name'))) {
    const ref = readIfPresent(file)?.trim();
    if (ref && !(branch && ref === branchRef(branch))) writeFileSync(file, 'detached HEAD\n');
  }
}

/** The commits that only a registration may reach. */
export async function listLooseCommits(git: Git, gitDir: string): Promise<string[]> {
  const head = await resolveCommit(git, 'HEAD');
  return [...(head ? [head] : []), ...(await findLeftBehind(git)), ...(await readOperationCommits(git, gitDir))];
}

async function saveOutsideCommits(own: PrivateDirectory, gitDir: string, runs: readonly string[]): Promise<void> {
  const { git } = own.clone;
  const others = (await listLooseCommits(gitAt(git, gitDir), gitDir)).filter((commit) => !runs.includes(commit));
  for (const ref of await saveUnreachable(git, own.record.branch, 'detached', others))
    addWarning(own, `Commits that were made outside the sandbox are on no branch. They are saved as ${ref}.`);
}
