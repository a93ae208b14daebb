// Refs whose files are damaged. Their logs and Coppice's records say where they were.

import { renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isAncestorIfPresent } from '@coppice/capture';
import { isPresent, printable } from '@coppice/core';
import {
  branchOf,
  branchRef,
  findDamagedTables,
  hasObject,
  isRefFileWhole,
  listLooseRefs,
  type ReflogEntry,
  readHeadBranch,
  readLogFile,
  readRef,
  readReflog,
  resolveCommit,
  updateRefs,
  withoutLazyFetch,
  writeTableList,
} from '@coppice/git';
import { type Clone, deliveryRecords } from '@coppice/store';
import { showsOwnBranch } from '../branches/delivered.ts';
import { ifGitFails } from '../equipment/fallbacks.ts';
import { type Examined, findExamined, gitOf, listExamined, readBranchOf } from './examined.ts';
import { type Problem, setAside } from './problem.ts';
import { noteMixedStart } from './rebuild.ts';

const LOST_AND_FOUND = '`git fsck --lost-found` lists the commits that no ref reaches.';

/** Also the user's own: one damaged ref stops every git command that looks at all of them. */
export async function checkRefFiles(clone: Clone): Promise<Problem[]> {
  if (isPresent(join(clone.commonDir, 'reftable'))) return [];
  const isDamaged = (ref: string): boolean =>
    !isRefFileWhole(join(clone.commonDir, ref)) && isPresent(join(clone.commonDir, ref));
  return listLooseRefs(clone.commonDir)
    .filter(isDamaged)
    .map((ref) => ({
      problem: 'damaged-ref',
      message: `The file of ${printable(ref)} is empty or damaged.`,
      hint: "`coppice doctor --fix` puts it back where its log or Coppice's records last saw it.",
      path: join(clone.commonDir, ref),
      branch: branchOf(ref),
      repair: async () => (isDamaged(ref) ? restoreRefFile(clone, ref) : undefined),
    }));
}

export function checkRefTables(clone: Clone): Problem[] {
  const damage = findDamagedTables(clone.commonDir);
  if (!damage) return [];
  const path = join(clone.commonDir, 'reftable');
  const message = `Git cannot read the clone's refs: a file in ${path} is damaged.`;
  const found = { problem: 'damaged-ref', message, path };
  const hint =
    'Most refs were in that file. Restore the folder from a backup. The files of the worktrees are untouched.';
  // With so many refs gone, the next gc would delete their commits.
  if (!damage.hasOldest) return [{ ...found, hint }];
  const repair = async (): Promise<string[]> => {
    writeTableList(clone.commonDir, damage.whole);
    if (damage.lost.length === 0) return [];
    for (const name of damage.lost) setAside(clone, join(path, name));
    await restoreBranches(clone);
    return [
      `The latest changes to refs were lost. Coppice's branches are restored, and yours may be behind. ${LOST_AND_FOUND}`,
    ];
  };
  return [{ ...found, hint: '`coppice doctor --fix` goes on with the tables that are whole.', repair }];
}

/** A worktree that is on its own branch, which is gone. */
export async function checkWorktreeBranches(clone: Clone): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const worktree of await listExamined(clone)) {
    const { branch, path, record } = worktree;
    const ref = branchRef(branch);
    if (record?.phase !== 'ready' || (await readRef(clone.git, ref).catch(ifGitFails('unreadable')))) continue;
    if ((await readBranchOf(clone, worktree)) !== branch) continue;
    problems.push({
      problem: 'damaged-ref',
      message: `The worktree for ${printable(branch)} is on that branch, which is gone.`,
      hint: "`coppice doctor --fix` makes it again, where the worktree's log last saw it.",
      path,
      branch,
      repair: () => restoreWorktreeBranch(clone, worktree),
    });
  }
  return problems;
}

async function restoreRefFile(clone: Clone, ref: string): Promise<string[]> {
  const file = join(clone.commonDir, ref);
  const known = await findLastValue(clone, ref);
  const commit = known ?? (await assumeStart(clone, ref));
  if (!commit) {
    setAside(clone, file);
    return [`Nothing says where ${printable(ref)} was, so its file was removed. ${LOST_AND_FOUND}`];
  }
  // Git updates no ref that it cannot read, so the file is replaced as git would replace it.
  writeFileSync(`${file}.lock`, `${commit}\n`, { flag: 'wx' });
  renameSync(`${file}.lock`, file);
  if (known) return [`${printable(ref)} is back at ${commit.slice(0, 10)}.`];
  return [
    `Nothing says where ${printable(ref)} was, so it starts at ${commit.slice(0, 10)}, your HEAD when its worktree was made. ` +
      "Whatever differs there counts as the run's work, also your uncommitted work and files that were damaged.",
  ];
}

async function findLastValue(clone: Clone, ref: string): Promise<string | undefined> {
  const entries = readLogFile(clone.commonDir, ref);
  const log = entries.map(({ commit }) => commit);
  const branch = branchOf(ref);
  if (branch === null) {
    // Coppice's own refs end in the id of their commit.
    const id = /^refs\/coppice\/.*-([0-9a-f]{10,})$/.exec(ref)?.[1];
    return log[0] ?? (id && (await resolveCommit(clone.git, id)));
  }
  const worktree = await findExamined(clone, branch);
  const isOnBranch = worktree && (await readHeadBranch(clone.git, worktree.gitDir)) === branch;
  const delivered = await findDelivered(clone, branch, entries);
  const seen = worktree ? isOnBranch && readLogFile(worktree.gitDir, 'HEAD')[0]?.commit : delivered;
  // The log may have lost its end too.
  if (seen && !log.includes(seen) && !(log[0] && (await isAncestorIfPresent(clone.git, seen, log[0])))) return seen;
  return log[0] ?? worktree?.record?.delivering ?? worktree?.record?.initialCommit ?? delivered;
}

/** The commit that was delivered, unless the log is that of another branch, which the user has since given the name. */
async function findDelivered(clone: Clone, branch: string, log: readonly ReflogEntry[]): Promise<string | undefined> {
  const delivery = deliveryRecords.list(clone).records.find((one) => one.branch === branch);
  if (!delivery || !log[0]) return delivery?.commit;
  const isSameBranch = delivery.madeBranch
    ? showsOwnBranch(log)
    : await isAncestorIfPresent(clone.git, log[0].commit, delivery.commit);
  return isSameBranch ? delivery.commit : undefined;
}

/** For a worktree whose record and logs are lost too. Its files may hold a baseline, and a push must know that. */
async function assumeStart(clone: Clone, ref: string): Promise<string | undefined> {
  const worktree = await findExamined(clone, branchOf(ref));
  if (!worktree) return undefined;
  const { birthtimeMs, mtimeMs } = statSync(worktree.gitDir);
  const then = `HEAD@{${Math.ceil((birthtimeMs || mtimeMs) / 1000)} +0000}`;
  const start = (await resolveCommit(clone.git, then)) ?? (await resolveCommit(clone.git, 'HEAD'));
  if (start) noteMixedStart(clone, { branch: worktree.branch }, start);
  return start;
}

async function restoreBranches(clone: Clone): Promise<void> {
  const worktrees = await listExamined(clone);
  for (const { branch, commit } of deliveryRecords.list(clone).records) {
    if (!worktrees.some((one) => one.branch === branch)) await moveForward(clone, branch, commit);
  }
  for (const worktree of worktrees) await restoreWorktreeBranch(clone, worktree);
}

async function restoreWorktreeBranch(clone: Clone, worktree: Examined): Promise<undefined> {
  const { branch, gitDir, record } = worktree;
  if ((await readBranchOf(clone, worktree)) !== branch) return;
  await moveForward(clone, branch, readLogFile(gitDir, 'HEAD')[0]?.commit);
  // On reftable only git can read the log of HEAD, and it does so only once the branch exists.
  if (!(await readRef(clone.git, branchRef(branch)))) await moveForward(clone, branch, record?.initialCommit);
  await moveForward(clone, branch, (await readReflog(gitOf(clone, worktree), 'HEAD'))[0]?.commit);
}

/** Makes the branch if it is gone, and never takes a commit off it. */
async function moveForward({ git }: Clone, branch: string, to: string | undefined): Promise<void> {
  if (!to || !(await hasObject(withoutLazyFetch(git), to))) return;
  const ref = branchRef(branch);
  const from = (await readRef(git, ref)) ?? null;
  if (from !== to && (from === null || (await isAncestorIfPresent(git, from, to))))
    await updateRefs(git, [{ ref, from, to }], 'restore');
}
