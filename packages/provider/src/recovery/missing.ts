import { findSubmoduleWork, rescueSubmoduleWork, withPrivateIndex } from '@coppice/capture';
import { isPresent, printable } from '@coppice/core';
import {
  branchRef,
  committerFor,
  diffTrees,
  type Git,
  readConfig,
  readRef,
  resolveCommit,
  writeCommit,
  writeTree,
} from '@coppice/git';
import { checkStashes, type Missing, makeScratch, type Run, saveCommit, saveUnreachable } from '@coppice/store';
import { listOwnCommits, saveNestedWorktrees, warnOfSubmoduleWorktrees } from '../removal/nested-worktrees.ts';
import { removeWorktree } from '../removal/remove.ts';
import { ifGitFails } from '../run/fallbacks.ts';

/** Clears what is left of a worktree whose folder is gone. Returns whether its branch was dropped. */
export async function clearMissing(run: Run, { gitDir }: Missing): Promise<boolean> {
  const { clone, branch, record } = run;
  // Coppice itself moved the folder away, and only after its work was safe.
  if (record.phase === 'removing') {
    run.warnings.push(
      `A command was cut off after it had secured the work of ${printable(branch)}. Its worktree is now cleared.`,
    );
    return clear(run, record.dropBranchAt);
  }

  if (gitDir) await saveRegistration(run, gitDir);
  await checkStashes(run);
  const untouched = record.madeBranch && (await readRef(clone.git, branchRef(branch))) === record.initialCommit;
  return clear(run, untouched ? record.initialCommit : null);
}

async function clear(run: Run, dropBranchAt: string | null): Promise<boolean> {
  const proof = { kind: 'folder-gone', nested: await saveNestedWorktrees(run) } as const;
  return (await removeWorktree(run, proof, { dropBranchAt })).branchDeleted;
}

/** A registration can be all that reaches a detached HEAD, staged files and the commits of submodules. */
async function saveRegistration(run: Run, gitDir: string): Promise<void> {
  const { clone, branch, record } = run;
  const git = { ...clone.git, cwd: gitDir, gitDir };
  const head = await resolveCommit(git, 'HEAD');
  const staged = head && isPresent(`${gitDir}/index`) ? await commitIndex(run, git, gitDir, head) : undefined;
  const refs = staged ? [await saveCommit(clone.git, branch, 'staged', staged)] : [];
  refs.push(...(await saveUnreachable(clone.git, branch, 'detached', await listOwnCommits(git, gitDir))));
  if (refs.length > 0) {
    run.warnings.push(
      `The worktree for ${printable(branch)} at ${record.path} is gone. What git still had of its work is saved as ${refs.join(' and ')}.`,
    );
  }
  warnOfSubmoduleWorktrees(run, gitDir);
  await rescueSubmoduleWork(run, await findSubmoduleWork(run, gitDir));
}

async function commitIndex(run: Run, git: Git, gitDir: string, head: string): Promise<string | undefined> {
  const own = await withPrivateIndex({ git, gitDir, prefix: '' }, makeScratch(run));
  // An index with conflicts makes no tree, and holds nothing that the commits being merged do not.
  const tree = await writeTree(own).catch(ifGitFails(head));
  if ((await diffTrees(git, head, tree)).length === 0) return undefined;
  const committer = { ...committerFor(git, await readConfig(git)), sign: false };
  const message = `Staged in the lost worktree for ${run.branch}\n`;
  return writeCommit(git, { tree, parents: [head], message }, committer);
}
