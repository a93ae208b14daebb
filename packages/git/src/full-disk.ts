import { statfsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { CoppiceError, ignoreCodes } from '@coppice/core';
import { readGitLink } from './registrations.ts';

/** Git deletes what it could not finish, which leaves a little room. */
const NEARLY_FULL = 1024 * 1024;

/** Git's exit status does not say why it failed, so this checks the disks that it was writing to. */
export function explainFullDisk(
  { cwd, gitDir, indexFile }: { cwd: string; gitDir?: string | undefined; indexFile?: string | undefined },
  args: readonly string[],
  failure: CoppiceError,
): CoppiceError {
  const files = [...args.filter(isAbsolute), ...(indexFile ? [indexFile] : [])];
  const repository = gitDir ?? ignoreCodes(['EACCES', 'EIO'], () => readGitLink(cwd));
  const path = [cwd, repository, ...files.map(dirname)].find((place) => place && isFull(place));
  if (path === undefined) return failure;
  return new CoppiceError('DISK_FULL', `The disk of ${path} is full (${failure.message}).`, {
    hint: 'Free some space, then try again. `coppice prune` reclaims what Coppice no longer needs.',
    path,
    cause: failure,
  });
}

function isFull(path: string): boolean {
  const stats = ignoreCodes(['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP', 'ENAMETOOLONG', 'ENOSYS', 'EIO'], () =>
    statfsSync(path),
  );
  if (!stats) return false;
  return (stats.blocks > 0 && stats.bavail * stats.bsize < NEARLY_FULL) || (stats.files > 0 && stats.ffree === 0);
}
