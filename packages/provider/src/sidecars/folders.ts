// A folder that the engine filled is one entry in the record, however many files it has. Its fingerprint is the time by
// which it was filled: the file system stamps every later change, and no program can set that stamp back.
import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { statIfPresent } from '@coppice/core';
import type { WorktreeRecord } from '../records/worktree-record.ts';

const PREFIX = 'before ';
/** More than the coarsest clock of any file system needs for one tick. */
const LONGEST_TICK_MS = 2500;

/** Waits for the file system's clock to tick, so that no change from now on shares a stamp with an earlier one. */
export function fingerprintFolders(top: string): string {
  const stamp = (): number => {
    chmodSync(top, statSync(top).mode);
    return statSync(top).ctimeMs;
  };
  const first = stamp();
  let next = stamp();
  for (let waited = 0; next === first && waited < LONGEST_TICK_MS; waited++) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    next = stamp();
  }
  return PREFIX + next;
}

/** The folders on the way to a path, each with its slash. A folder is among its own. */
export function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1));
}

/** Whether a file in one of the engine's folders is as the engine left it. `written` has the fingerprints by path. */
export function isUntouched(record: WorktreeRecord, written: ReadonlyMap<string, string>, path: string): boolean {
  const fingerprints = foldersAbove(path).flatMap((folder) => written.get(folder) ?? []);
  const changed = fingerprints.length > 0 ? statIfPresent(join(record.path, path))?.ctimeMs : undefined;
  // One that is older than the worktree came in a folder that the run moved here.
  if (changed === undefined || changed < Date.parse(record.createdAt)) return false;
  return fingerprints.some((fingerprint) => changed < Number(fingerprint.slice(PREFIX.length)));
}
