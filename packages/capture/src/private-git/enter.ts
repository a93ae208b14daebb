import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CoppiceError, ifPresent, ignoreCodes, isPresent, messageOf, readIfPresent, removeFile } from '@coppice/core';
import {
  attachHead,
  branchRef,
  describeRefs,
  formatRefList,
  listAlternates,
  listRefs,
  parseRefList,
  type RefUpdate,
  readHeadBranch,
  readRef,
  resolveCommit,
  updateRefs,
} from '@coppice/git';
import { type Found, STASH_REF, type WorktreeRecord } from '@coppice/store';
import { borrowFromClone, buildPrivate, copyRegistrationSettings, listSharedFolders } from './build.ts';
import { collect, hasChanged } from './collect.ts';
import {
  addWarning,
  BORROWED_OBJECTS,
  describePrivate,
  type PrivateDirectory,
  readState,
  saveState,
  withPrivate,
  withScratch,
} from './layout.ts';
import { findRealPrograms, installPrograms, programsFolder } from './push-guard.ts';
import { freezeRegistration, installWorkingState, stampRefs, stampWorkingState } from './registration.ts';
import { saveLooseCommits, saveUncollectedTip } from './save.ts';
import { copyConfig, digestConfig } from './settings.ts';
import { formatShallow, readShallow } from './transfer.ts';

export interface PrivateGitAccess {
  /** In the order in which they are to be mounted. They stay the same for as long as the directory exists. */
  mounts: { source: string; target: string; writable: boolean }[];
  /** For each command. */
  env: Record<string, string>;
  /** Paths that git must be able to read, even in /tmp. */
  reads: string[];
}

/** Comes before each command of a sandboxed run. Makes its git directory, or takes in what was done outside since. */
export function enterPrivateGit(found: Found): Promise<PrivateGitAccess> {
  const { clone, record } = found;
  return withPrivate(found, async (before) => {
    const { cloneGitDir } = before;
    if (!cloneGitDir) {
      const { path, branch } = record;
      const hint = 'Run `coppice doctor --fix`.';
      throw new CoppiceError('WORKTREE_BROKEN', `The registration of ${path} is gone.`, { hint, path, branch });
    }
    const isNew = !isPresent(before.folder);
    const gitDir = join(before.commonDir, 'worktrees', basename(cloneGitDir));
    if (isNew) await buildPrivate(before, record, cloneGitDir);
    else if (before.gitDir !== gitDir) renameSync(before.gitDir, gitDir);
    const own = describePrivate(clone, record, cloneGitDir);
    // A command must be able to start even if git does not work, since it may be the one to mend that.
    if (!isNew) {
      await catchUp(own, record, cloneGitDir).catch((error: unknown) =>
        clone.context.logger.warn({ error: messageOf(error) }, "could not update a sandboxed run's git directory"),
      );
      copyRegistrationSettings(own, cloneGitDir);
    }
    const reads = [...readState(own).reads, findRealPrograms(own) ?? []].flat();
    return { mounts: planMounts(own, cloneGitDir), env: { GIT_EXEC_PATH: programsFolder(own) }, reads };
  });
}

function planMounts({ clone, commonDir, gitDir }: PrivateDirectory, cloneGitDir: string): PrivateGitAccess['mounts'] {
  const shared = listSharedFolders(clone.commonDir);
  const modules = join(cloneGitDir, 'modules');
  for (const folder of [modules, join(gitDir, 'modules'), ...shared.map((name) => join(commonDir, name))])
    mkdirSync(folder, { recursive: true });
  const inClone = (name: string): string => join(clone.commonDir, name);
  return [
    { source: commonDir, target: clone.commonDir, writable: true },
    { source: join(commonDir, BORROWED_OBJECTS), target: inClone(BORROWED_OBJECTS), writable: false },
    ...shared.map((name) => ({ source: inClone(name), target: inClone(name), writable: false })),
    { source: modules, target: modules, writable: true },
  ];
}

async function catchUp(own: PrivateDirectory, record: WorktreeRecord, cloneGitDir: string): Promise<void> {
  const { clone } = own;
  const isNewRun = readState(own).runId !== record.runId;
  if (isNewRun || !findRealPrograms(own)) await installPrograms(own, record);
  const isShown = await collect(own);
  const state = readState(own);
  const ref = branchRef(record.branch);
  // This comes before every command, and the ref's own file mostly answers it without a process.
  const isUnmoved = ignoreCodes(['EISDIR'], () => readIfPresent(join(clone.commonDir, ref)))?.trim() === state.tip;
  const cloneTip = isUnmoved ? state.tip : ((await readRef(clone.git, ref)) ?? null);
  const wasUsedOutside = cloneTip !== state.tip || stampWorkingState(cloneGitDir) !== state.cloneFiles;
  if (!isNewRun && !wasUsedOutside) return;

  for (const warning of isShown ? [] : await saveLooseCommits(own, own.gitDir)) addWarning(own, warning);
  if (cloneTip !== state.tip) await saveUncollectedTip(own, state.tip);
  const cloneBranch = await readHeadBranch(clone.git, cloneGitDir);
  const needsRefs = isNewRun || (cloneBranch !== null && cloneBranch !== record.branch);
  const cloneRefs = needsRefs ? await describeRefs(clone.git, ['refs']) : undefined;
  await borrowFromClone(own);
  // Git's own lock, which keeps another command of the run from staging or committing meanwhile.
  const lock = join(own.gitDir, 'index.lock');
  if (!ignoreCodes(['EEXIST'], () => writeFileSync(lock, '', { flag: 'wx' }) ?? true)) return;
  try {
    if (isShown && hasChanged(own)) return;
    if (cloneRefs) await followRefs(own, cloneRefs);
    if (isNewRun && digestConfig(own.commonDir) === state.config) {
      const { config, reads } = await copyConfig(own, record.source);
      saveState(own, { config, reads: [...reads, ...listAlternates(join(clone.commonDir, 'objects'))] });
    }
    const cloneFiles = wasUsedOutside ? await followWorktree(own, cloneGitDir, cloneTip) : state.cloneFiles;
    const stamps = { refs: stampRefs(own), files: stampWorkingState(own.gitDir), cloneFiles };
    saveState(own, { ...stamps, runId: record.runId, tip: cloneTip });
  } finally {
    removeFile(lock);
  }
}

/** Each ref that the run has not changed takes the value that it has in the clone now. */
async function followRefs(own: PrivateDirectory, listed: Awaited<ReturnType<typeof describeRefs>>): Promise<void> {
  const file = join(own.folder, 'refs');
  const copied = parseRefList(ifPresent(() => readFileSync(file)) ?? Buffer.alloc(0));
  const current = await listRefs(own.git, ['refs']);
  const shallow = readShallow(own.clone.commonDir);
  if (shallow.length > 0)
    writeFileSync(join(own.commonDir, 'shallow'), formatShallow([...shallow, ...readShallow(own.commonDir)]));
  const kept = [STASH_REF, branchRef(own.record.branch), branchRef((await readHeadBranch(own.git, own.gitDir)) ?? '')];
  const folders = new Set([...current.keys()].filter((ref) => current.get(ref) !== copied.get(ref)));
  const clashes = (ref: string): boolean =>
    [...folders].some((other) => other.startsWith(`${ref}/`) || ref.startsWith(`${other}/`));
  const updates = [...new Set([...copied.keys(), ...listed.keys()])].flatMap((ref): RefUpdate[] => {
    const { oid: to = null, target } = listed.get(ref) ?? {};
    const from = current.get(ref) ?? null;
    const isUnchanged = from === (copied.get(ref) ?? null);
    return isUnchanged && to !== from && !target && !kept.includes(ref) && !clashes(ref) ? [{ ref, from, to }] : [];
  });
  // Deletions first, since git cannot put `a/b` in the place of `a` in one step.
  for (const deletes of [true, false]) {
    await updateRefs(
      own.git,
      updates.filter(({ to }) => (to === null) === deletes),
      'sandbox',
    );
  }
  for (const { ref, to } of updates) to === null ? copied.delete(ref) : copied.set(ref, to);
  writeFileSync(file, formatRefList(copied));
}

/** The branch moves last, so that after a crash the clone is still seen to be ahead. Returns the stamp of what was taken. */
function followWorktree(own: PrivateDirectory, cloneGitDir: string, tip: string | null): Promise<string> {
  const { clone, record, git, gitDir } = own;
  return withScratch(own, async (scratch) => {
    const copy = freezeRegistration(clone.git, cloneGitDir, own.commonDir, scratch);
    // The clone shows another branch of the run's as a detached HEAD.
    const branch = await readHeadBranch(git, gitDir);
    const isStandIn = branch !== null && branch !== record.branch && !(await readHeadBranch(copy.git, copy.gitDir));
    if (isStandIn && (await resolveCommit(git, 'HEAD')) === (await resolveCommit(copy.git, 'HEAD')))
      await attachHead(copy.git, branchRef(branch));
    await installWorkingState(copy, gitDir);
    if (tip && tip !== readState(own).tip)
      await updateRefs(git, [{ ref: branchRef(record.branch), to: tip }], 'sandbox');
    return copy.stamp;
  });
}
