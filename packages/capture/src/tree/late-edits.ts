import { join } from 'node:path';
import { CoppiceError, listNames, statIfPresent } from '@coppice/core';
import { readIndexFile, readStatus, readTime } from '@coppice/git';
import { isSameFileTime, type Run, settledAt, type WorktreeRecord } from '@coppice/store';
import { sidecarMatcher } from '../sidecars/matcher.ts';
import { requireLargeFiles } from './large-files.ts';
import { WHY_LOCAL } from './local-links.ts';
import type { Survey } from './survey.ts';

/**
 * The run's processes have ended, but an editor has not, and a signature can take minutes. Throws if a file was
 * written since the survey. Returns the ignored files and sidecars as they are now.
 */
export async function refuseLateEdits({ record, warnings }: Run, survey: Survey): Promise<string[]> {
  const { git, indexFile, nestedRepositories, leftOut, localLinks } = survey;
  const uncancellable = { ...git, indexFile, signal: undefined };
  const { modified, untracked, ignored } = await readStatus(uncancellable, { ignored: true });
  const isSidecar = sidecarMatcher(record);
  const known = new Set([...nestedRepositories, ...leftOut]);
  const suspects = modified.filter((path) => !localLinks.includes(path));
  const edited = findEdited(record, survey, suspects);
  const files = [...edited, ...untracked.filter((path) => !isSidecar(path) && !known.has(path))];
  if (files.length === 0) {
    requireLargeFiles(survey.largeFiles);
    if (localLinks.length > 0)
      warnings.push(`These links were not committed, because they ${WHY_LOCAL}: ${listNames(localLinks)}.`);
    return [...ignored, ...untracked.filter(isSidecar)];
  }
  const message = `Something wrote to ${listNames(files)} while the worktree was being ended.`;
  throw new CoppiceError('WORKTREE_DIRTY', message, { hint: 'Close or stop whatever does.', files });
}

/** Git also lists as modified a submodule that was committed for, and a file that does not survive its filter unchanged. */
function findEdited(record: WorktreeRecord, { indexFile, takenAt }: Survey, modified: readonly string[]): string[] {
  const index = modified.length > 0 ? readIndexFile(indexFile, record.initialCommit) : undefined;
  const surveyed = new Map(index?.entries.map((entry) => [entry.path, entry]));
  return modified.filter((path) => {
    const [stats, entry] = [statIfPresent(join(record.path, path)), surveyed.get(path)];
    if (!stats || stats.isDirectory()) return false;
    const isAsSurveyed = index && entry && isSameFileTime(Number(readTime(index, entry, 'ctime')) / 1e6, stats.ctimeMs);
    // An edit in the very tick of the survey leaves the ctime as it was.
    return !isAsSurveyed || settledAt(stats.ctimeMs) >= takenAt;
  });
}
