// Takes out of a used folder everything that is not provably as it was checked out. The proof is the ctime, which
// every write, chmod, link and rename advances and which a run cannot set back.
import { lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync, type Stats, unlinkSync } from 'node:fs';
import { decodeBytes, fsPath, randomId } from '@coppice/core';
import { moveAside } from '../janitor/chores.ts';
import type { Matcher } from '../patterns.ts';

export interface SweepJob {
  home: string;
  tree: string;
  checkedOutAt: number;
  /** When the present second began. */
  thisSecond: number;
  /** The files that belong there. Those that are found intact are taken out of the set. */
  missing: Set<string>;
  folders: ReadonlySet<string>;
  mayKeep: Matcher;
  /** Filled in: the untracked paths that `mayKeep` matched. */
  kept: string[];
  /** Filled in: files whose ctime is of the present second, in which git cannot see a further change. */
  recent: string[];
  /** Filled in: the disk space of the intact files. */
  bytes: number;
}

type Fate = 'clean folder' | 'touched folder' | 'intact' | 'recent' | 'kept';

/** From the top down, so that a renewed folder inherits from a parent that is already clean. */
export function sweepFolder(job: SweepJob, folder = '', touched = true): void {
  const path = `${job.tree}/${folder}`;
  const names = readNames(path);
  // Entries are judged where they are, because moving them advances their ctime.
  const staying = names
    .map((name) => ({ name, fate: judge(job, folder, name) }))
    .filter(({ fate }) => fate !== undefined);
  if (touched)
    renewFolder(
      path.slice(0, -1),
      staying.map(({ name }) => name),
    );
  for (const { name, fate } of staying) {
    if (fate === 'clean folder' || fate === 'touched folder')
      sweepFolder(job, `${folder}${name}/`, fate === 'touched folder');
    else if (fate === 'recent' || (fate === 'intact' && touched)) job.recent.push(folder + name);
  }
}

/** Removes the entry, and returns undefined, unless it may stay. */
function judge(job: SweepJob, folder: string, name: string): Fate | undefined {
  const entry = folder + name;
  const path = `${job.tree}/${entry}`;
  const stats = lstatSync(fsPath(path));
  const isFolder = stats.isDirectory();
  if (isFolder && job.folders.has(entry)) return wasTouched(job, stats) ? 'touched folder' : 'clean folder';
  if (!isFolder && !wasTouched(job, stats) && job.missing.delete(entry)) {
    job.bytes += stats.blocks * 512;
    return stats.ctimeMs >= job.thisSecond ? 'recent' : 'intact';
  }
  const isTracked = job.missing.has(entry) || job.folders.has(entry);
  if (name !== '.git' && !isTracked && job.mayKeep(isFolder ? `${entry}/` : entry)) {
    job.kept.push(entry);
    return 'kept';
  }
  if (isFolder) moveAside(job.home, path);
  else unlinkSync(fsPath(path));
  return undefined;
}

/** A new folder has none of the old one's mode, owner, access list or extended attributes. */
function renewFolder(path: string, names: readonly string[]): void {
  const old = `${path.slice(0, path.lastIndexOf('/'))}/.${randomId()}`;
  renameSync(fsPath(path), fsPath(old));
  mkdirSync(fsPath(path));
  for (const name of names) renameSync(fsPath(`${old}/${name}`), fsPath(`${path}/${name}`));
  rmdirSync(fsPath(old));
}

function wasTouched({ checkedOutAt }: SweepJob, { ctimeMs }: Stats): boolean {
  // A file system that keeps whole seconds rounds down, by up to two.
  return ctimeMs + (ctimeMs % 1000 === 0 ? 2000 : 0) >= checkedOutAt;
}

function readNames(folder: string): string[] {
  const names = readdirSync(fsPath(folder));
  return names.some((name) => name.includes('\ufffd')) ? readdirSync(fsPath(folder), 'buffer').map(decodeBytes) : names;
}
