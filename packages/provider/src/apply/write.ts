import * as fs from 'node:fs';
import { dirname, join, sep } from 'node:path';
import {
  attemptOrLog,
  CoppiceError,
  fsPath,
  hasCode,
  ignoreCodes,
  listNames,
  messageOf,
  randomId,
  removeFile,
  statIfPresent,
} from '@coppice/core';
import { exportFiles, readTree, type TreeChange } from '@coppice/git';
import type { ApplyJob, ApplyPlan } from './plan.ts';
import { parentsOf } from './working-files.ts';

type Undo = (() => void)[];

/** Makes the new files outside the checkout, so that a failing filter or a full disk changes nothing in it. */
export async function prepareFiles({ git, scratch }: ApplyJob, { after, writes, files }: ApplyPlan): Promise<void> {
  const kept = writes.filter(({ status }) => status !== 'deleted');
  const own = { ...git, indexFile: join(scratch, `index-${randomId()}`) };
  await readTree(own, after);
  const paths = kept.map(({ path }) => path);
  await exportFiles(own, paths, join(scratch, 'new'));
  for (const { path, mode, oldMode } of kept) {
    const old = files.stat(path);
    if (!old?.isFile() || !mode.startsWith('100')) continue;
    // A file that only its owner may read stays so.
    const executable = mode === '100755' ? (old.mode & 0o444) >> 2 : 0;
    const permissions = mode === oldMode ? old.mode & 0o777 : (old.mode & 0o666) | executable;
    fs.chmodSync(fsPath(join(scratch, 'new', path)), permissions);
  }
}

/** Synchronous, so that no handler of a signal comes between two files. A failure puts back what was replaced. */
export function writeFiles(job: ApplyJob, plan: ApplyPlan, subfolder: string): void {
  const { writes, files } = plan;
  const edited = writes.filter(({ path, status }) => status !== 'added' && files.wasEdited(path));
  if (edited.length > 0) throw editedMeanwhile(edited.map(({ path }) => path));
  const deletions = writes.filter(({ status }) => status === 'deleted');
  const undo: Undo = [];
  try {
    // Deletions first: they may free the name of a new file or folder.
    for (const change of [...deletions, ...writes.filter(({ status }) => status !== 'deleted')]) {
      writeFile(job, plan, change, undo);
    }
  } catch (error) {
    throw rollBack(undo, error);
  }
  removeEmptied(job, deletions, subfolder);
}

function writeFile({ top, scratch }: ApplyJob, { files }: ApplyPlan, { path, status }: TreeChange, undo: Undo): void {
  const file = join(top, path);
  const prepared = join(scratch, 'new', path);
  if (status === 'added') {
    makeRoom(top, path, undo);
    // Unlike a rename, this fails if something has taken the name meanwhile.
    duplicate(prepared, file);
    undo.push(() => fs.unlinkSync(fsPath(file)));
    return;
  }
  if (files.wasEdited(path)) throw editedMeanwhile([path]);
  const old = join(scratch, `old-${undo.length}`);
  duplicate(file, old);
  if (status === 'deleted') fs.unlinkSync(fsPath(file));
  else replace(prepared, file);
  undo.push(() => replace(old, file));
}

function makeRoom(top: string, path: string, undo: Undo): void {
  for (const parent of parentsOf(path)) {
    const folder = join(top, parent);
    if (statIfPresent(folder)?.isDirectory()) continue;
    fs.mkdirSync(fsPath(folder));
    undo.push(() => fs.rmdirSync(fsPath(folder)));
  }
  const stats = statIfPresent(join(top, path));
  if (stats && !stats.isDirectory()) throw editedMeanwhile([path]);
  if (stats) removeFolders(Buffer.from(fsPath(join(top, path))), undo);
}

/** Fails if there is anything but folders. */
function removeFolders(folder: Buffer, undo: Undo): void {
  for (const name of fs.readdirSync(folder, 'buffer')) {
    const inner = Buffer.concat([folder, Buffer.from(sep), name]);
    if (fs.lstatSync(inner).isDirectory()) removeFolders(inner, undo);
  }
  const { mode } = fs.lstatSync(folder);
  fs.rmdirSync(folder);
  undo.push(() => fs.mkdirSync(folder, { mode }));
}

/** A reader sees the old file or the new one, never a part. */
function replace(from: string, to: string): void {
  try {
    fs.renameSync(fsPath(from), fsPath(to));
  } catch (error) {
    // A linked checkout can be on another file system than its git directory.
    if (!hasCode(error, 'EXDEV')) throw error;
    const beside = join(dirname(to), `.coppice-${randomId()}`);
    try {
      duplicate(from, beside);
      fs.renameSync(fsPath(beside), fsPath(to));
    } finally {
      removeFile(beside);
    }
  }
}

function duplicate(from: string, to: string): void {
  const [source, target] = [fsPath(from), fsPath(to)];
  if (fs.lstatSync(source).isSymbolicLink()) {
    fs.symlinkSync(fs.readlinkSync(source, 'buffer'), target);
    return;
  }
  try {
    fs.linkSync(source, target);
  } catch {
    // File systems refuse a hard link with many codes. If the cause is another, the copy fails with it too.
    fs.copyFileSync(source, target, fs.constants.COPYFILE_EXCL);
  }
}

/** As git does, this leaves the folder that the user is in. */
function removeEmptied({ clone, top }: ApplyJob, deletions: readonly TreeChange[], subfolder: string): void {
  const current = parentsOf(`${subfolder.replaceAll(sep, '/')}/`);
  const folders = deletions.flatMap(({ path }) => parentsOf(path)).filter((one) => !current.includes(one));
  for (const folder of [...new Set(folders)].sort().reverse()) {
    const remove = (): unknown => ignoreCodes(['ENOTEMPTY', 'ENOTDIR'], () => fs.rmdirSync(fsPath(join(top, folder))));
    // The work is applied by now, so no failure here may undo it.
    attemptOrLog(clone.context.logger, 'could not remove a folder', remove);
  }
}

/** Throws a plain error, so that the backup is kept, if a file cannot be put back. */
function rollBack(undo: Undo, cause: unknown): CoppiceError {
  for (const step of undo.toReversed()) step();
  if (cause instanceof CoppiceError) return cause;
  return new CoppiceError('APPLY_FAILED', `A file could not be written, so nothing was changed: ${messageOf(cause)}`, {
    hint: 'Mend that, then apply again.',
    cause,
  });
}

function editedMeanwhile(files: string[]): CoppiceError {
  const message = `Something edited ${listNames(files)} during the apply, so nothing was changed.`;
  return new CoppiceError('APPLY_FAILED', message, { hint: 'Apply again, and that edit is merged too.', files });
}
