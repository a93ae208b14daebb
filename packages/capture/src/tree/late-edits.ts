import { join } from 'node:path';
import { CoppiceError, isPresent, listNames, statIfPresent } from '@coppice/core';
import { readIndexFile, readStatus, readTime } from '@coppice/git';
import { isSameFileTime, type Run, settledAt } from '@coppice/store';
import { sidecarMatcher } from '../sidecars/matcher.ts';
import { requireLargeFiles } from './large-files.ts';
import { WHY_LOCAL } from './local-links.ts';
import type { PrivateGit } from './private-index.ts';
import type { Survey } from './survey.ts';

/**
 * The run's processes have ended, but an editor has not, and a signature can take minutes. Throws if a file was
 * written since the survey. Returns the ignored files and sidecars as they are now.
 */
export async function refuseLateEdits({ record, warnings }: Run, survey: Survey): Promise<string[]> {
  const { nestedRepositories, leftOut, localLinks } = survey;
  const isSidecar = sidecarMatcher(record);
  const known = new Set([...nestedRepositories, ...leftOut]);
  let [files, undelivered]: [string[], string[]] = [[], []];
  for (const { git, gitDir, prefix } of survey.checkouts) {
    // A submodule's repository may have been moved to safety. The index and the files are all that is compared.
    const reader = isPresent(gitDir) ? git : { ...git, gitDir: survey.gitDir };
    const status = await readStatus({ ...reader, signal: undefined }, { ignored: true });
    const suspects = status.modified.filter((path) => !localLinks.includes(prefix + path));
    const edited = findEdited(git, suspects, record.initialCommit, survey.takenAt).map((path) => prefix + path);
    const untracked = status.untracked.map((path) => prefix + path);
    // A late deletion loses nothing, but one that the monitor missed may be the run's.
    const deleted = survey.isMonitored && prefix === '' ? status.deleted : [];
    files = [...files, ...edited, ...deleted, ...untracked.filter((path) => !isSidecar(path) && !known.has(path))];
    undelivered = [...undelivered, ...status.ignored.map((path) => prefix + path), ...untracked.filter(isSidecar)];
  }
  if (files.length > 0) {
    const message = `Something wrote to ${listNames(files)} while the worktree was being ended.`;
    throw new CoppiceError('WORKTREE_DIRTY', message, { hint: 'Close or stop whatever does.', files });
  }
  requireLargeFiles(survey.largeFiles);
  if (localLinks.length > 0)
    warnings.push(`These links were not committed, because they ${WHY_LOCAL}: ${listNames(localLinks)}.`);
  return undelivered;
}

/** Git also lists as modified a submodule that was committed for, and a file that does not survive its filter unchanged. */
function findEdited(git: PrivateGit, modified: readonly string[], anyOid: string, takenAt: number): string[] {
  const index = modified.length > 0 ? readIndexFile(git.indexFile, anyOid) : undefined;
  const surveyed = new Map(index?.entries.map((entry) => [entry.path, entry]));
  return modified.filter((path) => {
    const [stats, entry] = [statIfPresent(join(git.cwd, path)), surveyed.get(path)];
    if (!stats || stats.isDirectory()) return false;
    const isAsSurveyed = index && entry && isSameFileTime(Number(readTime(index, entry, 'ctime')) / 1e6, stats.ctimeMs);
    // An edit in the very tick of the survey leaves the ctime as it was.
    return !isAsSurveyed || settledAt(stats.ctimeMs) >= takenAt;
  });
}
