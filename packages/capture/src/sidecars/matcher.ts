import { createHash } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fsPath, listNames, statIfPresent } from '@coppice/core';
import { readStatus } from '@coppice/git';
import { gitIn, type Matcher, matcherFor, type Run, saveRecord, type WorktreeRecord } from '@coppice/store';
import { fingerprintFolders, foldersAbove } from './folders.ts';

const LARGEST_HASHED = 1 << 20;

/** A path that matches is a sidecar unless the repository tracks it. */
export function sidecarMatcher(record: Pick<WorktreeRecord, 'sidecarPatterns' | 'sidecars'>): Matcher {
  const matches = matcherFor(record.sidecarPatterns);
  const written = new Set(record.sidecars.map(({ path }) => path));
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

/** What a hook or a setup command made is the engine's, not the run's. `earlier` paths were there before it. */
export async function recordPreparedFiles(run: Run, earlier?: ReadonlySet<string>): Promise<void> {
  const git = gitIn(run.clone, run.record.path);
  const { untracked, ignored, modified, deleted, staged } = await readStatus(git, { ignored: true });
  const isCache = matcherFor(run.record.cachePatterns);
  const made = [...untracked, ...ignored.filter((path) => !isCache(path))].filter((path) => !earlier?.has(path));
  recordSidecars(run, made);
  const changed = [...new Set([...modified, ...deleted, ...staged])];
  if (earlier || changed.length === 0) return;
  // The warning after setup replaces the one after the hook, whose files it includes.
  run.preparationWarning ??= run.warnings.length;
  run.warnings[run.preparationWarning] =
    `Tracked files were changed before the run began, and will be delivered with its work: ${listNames(changed)}.`;
}
