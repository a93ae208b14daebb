import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isInside, removeFile } from '@coppice/core';
import {
  areObjectsWhole,
  branchRef,
  CALLER_VARIABLE,
  misleadsWorktrees,
  pinWorkTree,
  readConfig,
  readRef,
  readRegistration,
  resetIndex,
  setRegisteredPath,
} from '@coppice/git';
import { findMarkedProcesses } from '@coppice/processes';
import {
  type Clone,
  clearGitLocks,
  gitIn,
  type Hold,
  locateWorktree,
  type Recovered,
  type Run,
  saveRecord,
  takeBack,
  type WorktreeRecord,
  worktreeBroken,
  worktreeRecords,
} from '@coppice/store';
import { removeWorktree } from '../removal/remove.ts';
import { clearMissing } from './missing.ts';

/** A daemon that git started, such as a signing agent, has the mark too and never ends. */
const LONGEST_WAIT_MS = 10_000;

/**
 * The first step under every lease: finishes or undoes whatever the last holder was cut off in.
 * Returns undefined if the branch then has no worktree.
 */
export async function recoverWorktree(hold: Hold): Promise<Recovered | undefined> {
  const { clone, branch, lease } = hold;
  const record = worktreeRecords.read(clone, branch);
  if (!record) return undefined;
  const run = { ...hold, record };
  const crashed = lease.previous?.liveness === 'dead';
  if (crashed && lease.previous.holder.pid !== null) await waitForGitsOf(lease.previous.holder.pid);
  if (crashed && (record.phase !== 'ready' || record.delivering || record.move)) {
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
  await resumeAfterEnding(run);
  return { run, gitDir: place.gitDir };
}

export async function removeHalfMade(run: Run): Promise<void> {
  const { madeBranch, dropBranchAt, initialCommit } = run.record;
  const tip = madeBranch ? await readRef(run.clone.git, branchRef(run.branch)) : undefined;
  const isUnchanged = tip === dropBranchAt || tip === initialCommit;
  await removeWorktree(run, { kind: 'never-ready' }, { dropBranchAt: isUnchanged ? tip : null });
}

/** After an ending that stopped short. The folder is still in place and may have been edited since, so it stays in use. */
export async function resumeAfterEnding(run: Run): Promise<void> {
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
async function waitForGitsOf(pid: number): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  while (findMarkedProcesses(`${CALLER_VARIABLE}=${pid}`).length > 0 && performance.now() < deadline) await sleep(20);
}

/** The paths in a record that lie in the clone follow it when it is moved. */
function followMove(record: WorktreeRecord, { commonDir }: Clone): Partial<WorktreeRecord> {
  const follow = (path: string): string =>
    isInside(record.commonDir, path) ? join(commonDir, relative(record.commonDir, path)) : path;
  return { commonDir, submoduleBaselines: record.submoduleBaselines.map(follow) };
}
