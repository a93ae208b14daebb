import { createHash } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fsPath, statIfPresent } from '@coppice/core';
import { type Matcher, matcherFor, type Run, saveRecord, type WorktreeRecord } from '@coppice/store';
import { fingerprintFolders, foldersAbove } from './folders.ts';

const LARGEST_HASHED = 1 << 20;

/** A path that matches is a sidecar unless the repository tracks it. */
export function sidecarMatcher({
  sidecarPatterns,
  sidecars,
}: Pick<WorktreeRecord, 'sidecarPatterns' | 'sidecars'>): Matcher {
  const matches = matcherFor(sidecarPatterns);
  const written = new Set(sidecars.map(({ path }) => path));
  return (path) => written.has(path) || matches(path) || foldersAbove(path).some((folder) => written.has(folder));
}

/** Notes that the engine put these files there, and what they hold now. A folder's path ends in a slash. */
export function recordSidecars(run: Run, paths: readonly string[]): void {
  const fresh = new Set(paths);
  const others = run.record.sidecars.filter(({ path }) => !fresh.has(path));
  const folders = paths.filter((path) => path.endsWith('/'));
  const ofFolders = folders.length > 0 ? fingerprintFolders(run.record, folders) : '';
  const added = [...fresh].map((path) => ({
    path,
    fingerprint: path.endsWith('/') ? ofFolders : fingerprintOf(join(run.record.path, path)),
  }));
  saveRecord(run, { sidecars: [...others, ...added] });
}

/** Changes whenever the file does. Empty for anything but a file or a link. */
export function fingerprintOf(path: string): string {
  const stats = statIfPresent(path);
  if (stats?.isSymbolicLink()) return `link ${readlinkSync(fsPath(path))}`;
  if (!stats?.isFile()) return '';
  if (stats.size > LARGEST_HASHED) return `stat ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  return createHash('sha256')
    .update(readFileSync(fsPath(path)))
    .digest('base64url');
}
