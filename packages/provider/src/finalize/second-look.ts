import { join } from 'node:path';
import { CoppiceError, listNames, statIfPresent } from '@coppice/core';
import { readStatus } from '@coppice/git';
import type { Run } from '../run/hold.ts';
import { sidecarMatcher } from '../sidecars/matcher.ts';
import { CLOCK_MARGIN_MS } from './scan.ts';
import type { Survey } from './survey.ts';

/**
 * The run's processes have ended, but an editor has not, and a signature can take minutes. Throws if a file was
 * written since the survey. Returns the ignored files and sidecars as they are now.
 */
export async function takeSecondLook(
  { record }: Run,
  { git, indexFile, takenAt, nestedRepositories, leftOut }: Survey,
): Promise<string[]> {
  const { modified, untracked, ignored } = await readStatus(
    { ...git, indexFile, signal: undefined },
    { ignored: true },
  );
  const isSidecar = sidecarMatcher(record);
  // A submodule differs from the commit that was made for it, and a file that a filter mangles always differs.
  const edited = modified.filter((path) => {
    const stats = statIfPresent(join(record.path, path));
    return stats && !stats.isDirectory() && stats.ctimeMs >= takenAt - CLOCK_MARGIN_MS;
  });
  const known = new Set([...nestedRepositories, ...leftOut]);
  const files = [...edited, ...untracked.filter((path) => !isSidecar(path) && !known.has(path))];
  if (files.length === 0) return [...ignored, ...untracked.filter(isSidecar)];
  throw new CoppiceError(
    'WORKTREE_DIRTY',
    `Something wrote to ${listNames(files)} while the worktree was being ended.`,
    {
      hint: 'Close or stop whatever does.',
      files,
    },
  );
}
