// A folder that the engine filled is one entry in the record, however many files it has. Its fingerprint names a list of
// their stat data, kept in the worktree's registration. A file that is not on that list counts as the run's.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeBytes, ignoreCodes, randomId, readEntries, readIfPresent, statIfPresent } from '@coppice/core';
import { readGitLink } from '@coppice/git';
import { type Matcher, matcherFor, type WorktreeRecord, waitForTick } from '@coppice/store';

const LISTED = 'listed ';
/** Earlier versions stored only the time by which the folder was filled. */
const BEFORE = 'before ';

/** The errors of a path that has gone, or that this user cannot reach. */
export const UNREADABLE = ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'EACCES', 'EPERM'] as const;

/** The lists that have been read, by fingerprint, for as long as a caller keeps its map of fingerprints. */
const listsRead = new WeakMap<ReadonlyMap<string, string>, Map<string, Set<string>>>();

/** Each of `folders` ends in a slash. Caches are not listed, since they never count as work. */
export function fingerprintFolders(record: WorktreeRecord, folders: readonly string[]): string {
  const isCache = matcherFor(record.cachePatterns);
  const stamps = folders.flatMap((folder) => listStamps(record.path, folder, isCache));
  const fingerprint = LISTED + randomId();
  const file = listFile(record, fingerprint);
  if (!file || stamps.length === 0) return fingerprint;
  writeFileSync(file, stamps.join('\n'));
  waitForTick(record.path);
  return fingerprint;
}

/** The folders on the way to a path, each with its slash. A folder's path includes the folder itself. */
export function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1));
}

/** Empty for a folder that is gone or cannot be read. */
export function readEntriesIfAllowed(folder: string): ReturnType<typeof readEntries> {
  return ignoreCodes(UNREADABLE, () => readEntries(folder)) ?? [];
}

/** Whether a file in one of the engine's folders is as the engine left it. `written` has the fingerprints by path. */
export function isUntouched(record: WorktreeRecord, written: ReadonlyMap<string, string>, path: string): boolean {
  const lists = listsRead.get(written) ?? new Map<string, Set<string>>();
  listsRead.set(written, lists);
  return foldersAbove(path).some((folder) => {
    const fingerprint = written.get(folder);
    if (!fingerprint) return false;
    if (fingerprint.startsWith(BEFORE)) {
      const changed = statIfPresent(join(record.path, path))?.ctimeMs ?? 0;
      // One that is older than the worktree came in a folder that the run moved here.
      return changed >= Date.parse(record.createdAt) && changed < Number(fingerprint.slice(BEFORE.length));
    }
    const file = !lists.has(fingerprint) && listFile(record, fingerprint);
    const list = lists.get(fingerprint) ?? new Set(file ? readIfPresent(file)?.split('\n') : []);
    lists.set(fingerprint, list);
    return stampOf(record.path, path).some((stamp) => list.has(stamp));
  });
}

function listStamps(top: string, folder: string, isCache: Matcher): string[] {
  if (isCache(folder)) return [];
  return readEntriesIfAllowed(join(top, folder)).flatMap(({ name, isFolder }) =>
    isFolder ? listStamps(top, `${folder}${name}/`, isCache) : stampOf(top, folder + name),
  );
}

/** Empty if there is no such file. Any change gives a file another ctime, whichever way the clock has moved. */
function stampOf(top: string, path: string): string[] {
  const stats = ignoreCodes(UNREADABLE, () => statIfPresent(join(top, path)));
  if (!stats) return [];
  const facts = [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].map((value) => value.toFixed(2));
  const identity = encodeBytes(`${facts} ${path}`);
  return [createHash('sha256').update(identity).digest('base64url').slice(0, 16)];
}

function listFile({ path }: WorktreeRecord, fingerprint: string): string | undefined {
  const gitDir = readGitLink(path);
  return gitDir && join(gitDir, `coppice-files-${fingerprint.slice(LISTED.length)}`);
}
