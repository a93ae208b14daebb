import { copyFileSync, mkdirSync, readFileSync, readlinkSync, renameSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fingerprintOf, foldersAbove, isUntouched, removeBlocks, toBody, toLatin1 } from '@coppice/capture';
import {
  fsPath,
  hasCode,
  ifPresent,
  ignoreCodes,
  isPresent,
  listNames,
  listTree,
  randomId,
  readEntries,
  statIfPresent,
  syncPaths,
  writeRecord,
} from '@coppice/core';
import {
  type Matcher,
  matcherFor,
  type Run,
  STORED,
  storedFile,
  type Trash,
  trashFolder,
  type WorktreeRecord,
} from '@coppice/store';

export const TRASH_DAYS = 7;

/** Of the paths that no commit will hold, those that the run made or changed and that are no cache. Changes nothing. */
export function findUndelivered(record: WorktreeRecord, paths: readonly string[]): string[] {
  const isCache = matcherFor(record.cachePatterns);
  const written = new Map(record.sidecars.map(({ path, fingerprint }) => [path, fingerprint]));
  const isFromEngine: Matcher = (path) =>
    written.has(path)
      ? written.get(path) === fingerprintOf(join(record.path, path))
      : isUntouched(record, written, path) || holdsOnlyBlock(record, path);
  const holdsWork = (path: string): boolean => {
    if (isCache(path)) return false;
    if (!path.endsWith('/')) return isPresent(join(record.path, path)) && !isFromEngine(path);
    return listEntries(join(record.path, path)).some((name) => holdsWork(path + name));
  };
  // Of a folder that the engine filled, only what the run added or changed. A repository stays in one piece.
  const filled = new Set([...written.keys()].flatMap(foldersAbove));
  const pickWork = (path: string): string[] => {
    const isMixed = filled.has(path) || foldersAbove(path).some((folder) => written.has(folder));
    const names = isMixed && path.endsWith('/') && !isCache(path) ? listEntries(join(record.path, path)) : [];
    if (names.length === 0 || names.includes('.') || names.includes('.git/')) return holdsWork(path) ? [path] : [];
    const work = names.flatMap((name) => pickWork(path + name));
    return names.every((name, at) => work[at] === path + name) ? [path] : work;
  };
  return [...new Set([...paths.flatMap(pickWork), ...findEditedBlocks(record)])];
}

/** Moves files out of the worktree to where they are kept for a week, waits for the disk, and warns of it. */
export async function moveToTrash(run: Run, files: string[]): Promise<Trash | null> {
  const { clone, record, branch, lease, warnings } = run;
  if (files.length === 0) return null;
  lease.assertHeld();
  const entry = join(trashFolder(clone.context.home), `${record.runId}-${randomId().slice(0, 4)}`);
  const path = join(entry, 'files');
  // Ignored files are often secrets.
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const about = { createdAt: new Date().toISOString(), commonDir: clone.commonDir, branch, files };
  writeRecord(storedFile(STORED.trash, entry), STORED.trash, about);
  for (const file of files) {
    const name = file.replace(/\/$/, '');
    const [from, to] = [join(record.path, name), join(path, name)];
    mkdirSync(fsPath(dirname(to)), { recursive: true });
    // A file with a block is tracked: were it moved, a crash would make it look deleted.
    if (record.blocks.some((block) => block.path === file) || !tryToRename(from, to)) copyTree(from, to);
  }
  await syncPaths(clone.context.home, listTree(entry));
  warnings.push(`Not on the branch, and kept for ${TRASH_DAYS} days in ${path}: ${listNames(files)}.`);
  return { path, files };
}

/** Node's cpSync stops at a name that is not UTF-8. Sockets, pipes and devices have no content to keep. */
function copyTree(from: string, to: string): void {
  const stats = statIfPresent(from);
  if (stats?.isSymbolicLink()) {
    symlinkSync(readlinkSync(fsPath(from), 'buffer'), fsPath(to));
  } else if (stats?.isDirectory()) {
    mkdirSync(fsPath(to), { recursive: true });
    for (const { name } of readEntries(from)) copyTree(join(from, name), join(to, name));
  } else if (stats?.isFile()) {
    copyFileSync(fsPath(from), fsPath(to));
    utimesSync(fsPath(to), stats.atime, stats.mtime);
  }
}

/** Folders end in a slash. One that cannot be read counts as holding something. */
function listEntries(folder: string): string[] {
  const entries = ignoreCodes(
    ['EACCES', 'EPERM', 'ENAMETOOLONG', 'EIO'],
    () => ifPresent(() => readEntries(folder)) ?? [],
  );
  return entries?.map(({ name, isFolder }) => (isFolder ? `${name}/` : name)) ?? ['.'];
}

function holdsOnlyBlock(record: WorktreeRecord, path: string): boolean {
  return record.blocks.some((block) => block.path === path) && readBlocks(record, path)?.rest.trim() === '';
}

/** What a run writes between the markers is stripped with the block, and is still its work. */
function findEditedBlocks(record: WorktreeRecord): string[] {
  return record.blocks
    .filter(({ path, text }) => readBlocks(record, path)?.bodies.some((body) => body !== toBody(toLatin1(text))))
    .map(({ path }) => path);
}

function readBlocks(record: WorktreeRecord, path: string): ReturnType<typeof removeBlocks> {
  const file = join(record.path, path);
  return statIfPresent(file)?.isFile() ? removeBlocks(readFileSync(file, 'latin1'), record.id) : undefined;
}

/** False if the trash is on another file system, the folder is read-only, or the path has just been deleted. */
function tryToRename(from: string, to: string): boolean {
  try {
    renameSync(fsPath(from), fsPath(to));
    return true;
  } catch (error) {
    if (hasCode(error, 'EXDEV', 'EACCES', 'ENOENT')) return false;
    throw error;
  }
}
