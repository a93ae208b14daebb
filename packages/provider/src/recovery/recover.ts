import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  collectPrivateGit,
  findSubmoduleWork,
  finishRestore,
  rescueSubmoduleWork,
  withPrivateIndex,
} from '@coppice/capture';
import { isInside, isPresent, printable, removeFile } from '@coppice/core';
import {
  areObjectsWhole,
  branchRef,
  CALLER_VARIABLE,
  committerFor,
  diffTrees,
  type Git,
  misleadsWorktrees,
  pinWorkTree,
  readConfig,
  readRef,
  readRegistration,
  resetIndex,
  resolveCommit,
  setRegisteredPath,
  writeCommit,
  writeTree,
} from '@coppice/git';
import { findMarkedProcesses } from '@coppice/processes';
import {
  type Clone,
  checkStashes,
  clearGitLocks,
  gitIn,
  type Hold,
  locateWorktree,
  type Missing,
  makeScratch,
  type PresentWorktree,
  type Run,
  saveCommit,
  saveRecord,
  saveUnreachable,
  takeBack,
  type WorktreeRecord,
  worktreeBroken,
  worktreeRecords,
} from '@coppice/store';
import { ifGitFails } from '../equipment/fallbacks.ts';
import { leaveSandboxGit } from '../equipment/sandbox-git.ts';
import { listOwnCommits, saveNestedWorktrees, warnOfSubmoduleWorktrees } from '../removal/nested-worktrees.ts';
import { removeWorktree } from '../removal/remove.ts';
import { settleDeliveredSync, settleWorktreeSync } from './settle-sync.ts';

/** A daemon that git started, such as a signing agent, has the variable too and never ends. */
const LONGEST_WAIT_MS = 10_000;

/**
 * Comes before a worktree is used or ended. Finishes or undoes whatever the last holder was cut off in.
 * Returns undefined if the branch then has no worktree.
 */
export async function recoverWorktree(hold: Hold): Promise<PresentWorktree | undefined> {
  const { clone, branch, lease } = hold;
  const record = worktreeRecords.read(clone, branch);
  const crashed = lease.previous?.liveness === 'dead';
  if (crashed && lease.previous.holder.pid !== null) await waitForGitsOf(lease.previous.holder.pid);
  if (!record) return settleDeliveredSync(hold).then(() => undefined);
  const run = { ...hold, record };
  if (crashed && (record.phase !== 'ready' || record.delivering || record.move || record.syncing || record.restoring)) {
    // Coppice was moving the branch, so a lock on it is the one that its killed git left.
    removeFile(join(clone.commonDir, `${branchRef(branch)}.lock`));
  }
  if (record.phase === 'making') return removeHalfMade(run).then(() => undefined);
  if (lease.previous?.liveness === 'expired' && record.state === 'active') saveRecord(run, { state: 'released' });

  const place = locateWorktree(clone, record);
  if (place.kind === 'broken') throw worktreeBroken(record, place);
  if (place.kind === 'missing') return clearMissing(run, place).then(() => undefined);
  if (crashed) clearGitLocks(place.gitDir);
  if (place.path !== record.path) {
    if (readRegistration(place.gitDir).path !== place.path) setRegisteredPath(place.gitDir, place.path);
    if (misleadsWorktrees(await readConfig(clone.git))) await pinWorkTree(clone.git, place.gitDir, place.path);
    saveRecord(run, { path: place.path });
  }
  if (record.commonDir !== clone.commonDir) saveRecord(run, followMove(record, clone));
  await resetAfterFailedEnding(run);
  await settleWorktreeSync({ run, gitDir: place.gitDir });
  await collectPrivateGit(run);
  await finishRestore({ run, gitDir: place.gitDir });
  return { run, gitDir: place.gitDir };
}

export async function removeHalfMade(run: Run): Promise<void> {
  const { madeBranch, dropBranchAt, initialCommit } = run.record;
  const tip = madeBranch ? await readRef(run.clone.git, branchRef(run.branch)) : undefined;
  const isUnchanged = tip === dropBranchAt || tip === initialCommit;
  await removeWorktree(run, { kind: 'never-ready' }, { dropBranchAt: isUnchanged ? tip : null });
}

/** After an ending that stopped short. The folder is still in place and may have been edited since, so it stays in use. */
export async function resetAfterFailedEnding(run: Run): Promise<void> {
  const { clone, branch, record } = run;
  const { phase, delivering, move, startCommit } = record;
  if (phase === 'ready' && delivering === null && !move) return;
  const ref = branchRef(branch);
  const tip = delivering !== null || move ? await readRef(clone.git, ref) : undefined;
  if (move && tip === move.to && !(await areObjectsWhole(clone.git, [tip, '--not', move.from ?? startCommit]))) {
    await takeBack(clone.git, { ref, ...move });
  } else if (tip === delivering) {
    await resetIndex(gitIn(clone, record.path));
  }
  saveRecord(run, { phase: 'ready', delivering: null, move: undefined, dropBranchAt: null });
}

/** Git runs in a session of its own and outlives a killed Coppice. It must finish before its result is read. */
export async function waitForGitsOf(pid: number): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  while (findMarkedProcesses(`${CALLER_VARIABLE}=${pid}`).length > 0 && performance.now() < deadline) await sleep(20);
}

/** The paths in a record that lie in the clone follow it when it is moved. */
function followMove(record: WorktreeRecord, { commonDir }: Clone): Partial<WorktreeRecord> {
  const follow = (path: string): string =>
    isInside(record.commonDir, path) ? join(commonDir, relative(record.commonDir, path)) : path;
  return { commonDir, submoduleBaselines: record.submoduleBaselines.map(follow) };
}

/** Clears what is left of a worktree whose folder is gone. Returns whether its branch was dropped. */
export async function clearMissing(run: Run, { gitDir }: Missing): Promise<boolean> {
  const { clone, branch, record } = run;
  let { dropBranchAt } = record;
  // Coppice itself moved the folder away, and only after its work was safe.
  if (record.phase === 'removing') {
    const name = printable(branch);
    run.warnings.push(`A command was cut off after it had secured the work of ${name}. Its worktree is now cleared.`);
  } else {
    await leaveSandboxGit(run);
    if (gitDir) await saveRegistration(run, gitDir);
    await checkStashes(run);
    const untouched = record.madeBranch && (await readRef(clone.git, branchRef(branch))) === record.initialCommit;
    dropBranchAt = untouched ? record.initialCommit : null;
  }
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
