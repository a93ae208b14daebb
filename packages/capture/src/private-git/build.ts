// Makes a run's private git directory. It gets its name only when it is whole, so one that has its name may hold work.
import { cpSync, mkdirSync, readFileSync, readlinkSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { allOf, deleteTree, ifPresent, isInside, isPresent, listFolder, realPath, statIfPresent } from '@coppice/core';
import { borrowObjects, branchRef, copyRefs, linkLargeFiles, listAlternates } from '@coppice/git';
import type { WorktreeRecord } from '@coppice/store';
import { BORROWED_OBJECTS, describePrivate, type PrivateDirectory, saveState } from './layout.ts';
import { installPrograms } from './push-guard.ts';
import { copyFiles, listWorkingState, stampRefs, stampWorkingState } from './registration.ts';
import { copyConfig } from './settings.ts';

/** The run gets copies of these folders. */
const COPIED_FOLDERS = ['hooks', 'info', 'branches', 'remotes', 'rr-cache'];
/** These it has for itself, or does without. It may read any other, such as the repositories of the user's submodules. */
const OWN_FOLDERS = /^(objects|refs|reftable|logs|worktrees|lfs|rebase-\w+|sequencer|fsmonitor--daemon)$/;
/** Files that are copied in another way, or that belong to a git of the user's that is at work. */
const LEFT_OUT_FILES = /^(config|packed-refs.*|[A-Z_]+_[A-Z]+|.*\.(lock|pid|log))$/;

export async function buildPrivate(
  final: PrivateDirectory,
  record: WorktreeRecord,
  cloneGitDir: string,
): Promise<void> {
  const { clone } = final;
  const draft = describePrivate(clone, record, cloneGitDir, `${record.id}.new`);
  const { folder, commonDir, gitDir } = draft;
  deleteTree(folder);
  mkdirSync(gitDir, { recursive: true });
  const copyHistory = async (): Promise<Buffer> => {
    const refs = await copyRefs(clone.git, clone.commonDir, commonDir);
    await borrowFromClone(draft);
    copyCloneFiles(draft);
    return refs.finish();
  };
  const settings = copyConfig(draft, record.source);
  const [list, { config, reads }] = await allOf([copyHistory(), settings, installPrograms(draft, record)]);
  writeFileSync(join(folder, 'refs'), list);

  const cloneFiles = stampWorkingState(cloneGitDir);
  copyFiles(cloneGitDir, gitDir, listWorkingState(cloneGitDir));
  copyRegistrationSettings(draft, cloneGitDir);
  const stamps = { refs: stampRefs(draft), files: stampWorkingState(gitDir), cloneFiles, config };
  const folders = [...reads, ...listAlternates(join(clone.commonDir, 'objects'))];
  const { branch, runId } = record;
  saveState(draft, { ...stamps, branch, runId, tip: findTip(list, branch), isUsed: false, reads: folders });
  renameSync(folder, final.folder);
}

/** Can be repeated, for what the clone has gained since. */
export async function borrowFromClone({ clone, commonDir }: PrivateDirectory): Promise<void> {
  await borrowObjects(clone.git, clone.commonDir, join(commonDir, BORROWED_OBJECTS));
  for (const name of ['info', 'pack']) mkdirSync(join(commonDir, 'objects', name), { recursive: true });
  const alternates = join(commonDir, 'objects', 'info', 'alternates');
  if (!statIfPresent(alternates)?.size) writeFileSync(alternates, `../${BORROWED_OBJECTS}\n`);
  linkLargeFiles(clone.commonDir, commonDir);
}

/** The names of the folders in the clone's git directory that the run sees as they are, read-only. */
export function listSharedFolders(commonDir: string): string[] {
  return listFolder(commonDir).filter(
    (name) =>
      !COPIED_FOLDERS.includes(name) && !OWN_FOLDERS.test(name) && statIfPresent(join(commonDir, name))?.isDirectory(),
  );
}

/** All but the working state: the links, the settings, the mark that `whoami` reads, and the keys of filters. */
export function copyRegistrationSettings({ gitDir }: PrivateDirectory, cloneGitDir: string): void {
  const working = new Set(listWorkingState(cloneGitDir).map((path) => path.split('/')[0]));
  for (const name of listFolder(cloneGitDir)) {
    if (working.has(name) || /^(modules|coppice-(?!id$|config$).*|.*\.lock)$/.test(name)) continue;
    // The run may have changed its own.
    const force = /^(gitdir|commondir|coppice-.*)$/.test(name);
    ifPresent(() => copyEntry(join(cloneGitDir, name), join(gitDir, name), force));
  }
}

function copyCloneFiles({ clone, commonDir }: PrivateDirectory): void {
  for (const name of listFolder(clone.commonDir)) {
    const [from, to] = [join(clone.commonDir, name), join(commonDir, name)];
    if (COPIED_FOLDERS.includes(name)) copyFolder(from, to);
    else if (!LEFT_OUT_FILES.test(name) && !OWN_FOLDERS.test(name) && !statIfPresent(from)?.isDirectory())
      ifPresent(() => copyEntry(from, to, true));
  }
}

/** A folder that is a link, as `hooks` often is, becomes a real one, so that the run can write to it. */
function copyFolder(from: string, to: string): void {
  const real = realPath(from);
  mkdirSync(to, { recursive: true });
  for (const name of listFolder(real)) {
    const target = statIfPresent(join(real, name))?.isSymbolicLink() ? readlinkSync(join(real, name)) : undefined;
    const leadsOut = target !== undefined && !isAbsolute(target) && !isInside(real, resolve(real, target));
    if (leadsOut) symlinkSync(resolve(real, target), join(to, name));
    else ifPresent(() => copyEntry(join(real, name), join(to, name), true));
  }
}

/** Sockets and pipes are left out. */
function copyEntry(from: string, to: string, force: boolean): void {
  const stats = statIfPresent(from);
  if (!stats || (!force && isPresent(to))) return;
  if (stats.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
  else if (stats.isDirectory()) cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  else if (stats.isFile() && basename(from) === 'index') copyFiles(join(from, '..'), join(to, '..'), ['index']);
  else if (stats.isFile()) writeFileSync(to, readFileSync(from), { mode: stats.mode | 0o200 });
}

/** Parses only one line of what may be thousands. */
function findTip(list: Buffer, branch: string): string | null {
  const at = list.lastIndexOf(` ${branchRef(branch)}\n`);
  return at < 0 ? null : list.toString('latin1', list.lastIndexOf('\n', at) + 1, at);
}
