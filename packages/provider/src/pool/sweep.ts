// Takes out of a used folder everything that is not provably as it was checked out. The proof is the ctime, which
// every write, chmod, link and rename advances and which a run cannot set back.
import { mkdirSync, readdirSync, renameSync, rmdirSync, type Stats, unlinkSync } from 'node:fs';
import { decodeBytes, fsPath, parentOf, randomId, statIfPresent } from '@coppice/core';
import { foldersOf } from '@coppice/git';
import { moveAside } from '../janitor/chores.ts';
import type { Matcher } from '../patterns.ts';

export interface SweepJob {
  home: string;
  tree: string;
  checkedOutAt: number;
  /** What belongs there. */
  files: ReadonlySet<string>;
  folders: ReadonlySet<string>;
  /** The files that are known to have changed. */
  spoilt: readonly string[];
  /** The files whose changes git may have missed. */
  suspect: readonly string[];
  mayKeep: Matcher;
  /** The folders on the way to the caches that the worktree inherited, which hold more than git put there. */
  unclean: ReadonlySet<string>;
}

export interface Swept {
  /** The files to check out again. */
  missing: string[];
  /** The files that stay, but in a renewed folder. */
  moved: string[];
  /** The untracked paths that `mayKeep` matched. */
  kept: string[];
  /** The disk space of the suspect files. */
  bytes: number;
}

export function sweepTree(job: SweepJob): Swept {
  // All is judged before anything is moved, since moving advances ctimes.
  const folders = judgeFolders(job);
  const statOf = (file: string): Stats | undefined =>
    folders.has(parentOf(file)) ? statIfPresent(`${job.tree}/${file}`) : undefined;
  const missing = new Set(job.spoilt);
  let bytes = 0;
  for (const file of job.suspect) {
    const stats = statOf(file);
    if (!stats || wasTouched(job, stats)) missing.add(file);
    bytes += (stats?.blocks ?? 0) * 512;
  }
  for (const file of missing) if (statOf(file)) remove(job, file);

  const swept: Swept = { missing: [...missing], moved: [], kept: [], bytes };
  for (const [folder, touched] of folders) if (touched) renewFolder(job, folder, folders, swept);
  return swept;
}

/**
 * Says of each folder that is still a folder whether it was touched. No entry can come or go without that.
 * Parents come first, so that nothing is ever reached through a link that stands in a folder's place.
 */
function judgeFolders(job: SweepJob): Map<string, boolean> {
  const folders = new Map([['', true]]);
  const aboveChanges = foldersOf(job.spoilt);
  for (const folder of [...job.folders].sort()) {
    const stats = folders.has(parentOf(folder)) ? statIfPresent(`${job.tree}/${folder}`) : undefined;
    // A rename stamps a folder but not those in it. If one of them came from elsewhere, all its files have changed.
    const mayBeAnother = aboveChanges.has(folder) && parentOf(folder) !== '' && folders.get(parentOf(folder));
    if (stats?.isDirectory()) folders.set(folder, mayBeAnother || job.unclean.has(folder) || wasTouched(job, stats));
  }
  return folders;
}

/** A new folder has none of the old one's mode, owner, access list or extended attributes. */
function renewFolder(job: SweepJob, folder: string, folders: ReadonlyMap<string, boolean>, swept: Swept): void {
  const path = folder ? `${job.tree}/${folder}` : job.tree;
  const staying = readNames(path).filter((name) => {
    const entry = folder ? `${folder}/${name}` : name;
    if (job.files.has(entry)) return swept.moved.push(entry);
    if (folders.has(entry)) return true;
    const asPattern = statIfPresent(`${path}/${name}`)?.isDirectory() ? `${entry}/` : entry;
    if (name !== '.git' && !job.folders.has(entry) && job.mayKeep(asPattern)) return swept.kept.push(entry);
    remove(job, entry);
    return false;
  });
  const old = `${parentOf(path)}/.${randomId()}`;
  renameSync(fsPath(path), fsPath(old));
  mkdirSync(fsPath(path));
  for (const name of staying) renameSync(fsPath(`${old}/${name}`), fsPath(`${path}/${name}`));
  rmdirSync(fsPath(old));
}

function remove({ home, tree }: SweepJob, entry: string): void {
  const path = `${tree}/${entry}`;
  if (statIfPresent(path)?.isDirectory()) moveAside(home, path);
  else unlinkSync(fsPath(path));
}

function wasTouched({ checkedOutAt }: SweepJob, { ctimeMs }: Stats): boolean {
  // A file system that keeps whole seconds rounds down, by up to two.
  return ctimeMs + (ctimeMs % 1000 === 0 ? 2000 : 0) >= checkedOutAt;
}

function readNames(folder: string): string[] {
  const names = readdirSync(fsPath(folder));
  return names.some((name) => name.includes('\ufffd')) ? readdirSync(fsPath(folder), 'buffer').map(decodeBytes) : names;
}
