import { statfsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { CoppiceError } from '@coppice/core';
import { readGitLink } from './registrations.ts';

/** Git deletes what it could not finish, which leaves a little room. */
const NEARLY_FULL = 1024 * 1024;

interface Places {
  cwd: string;
  gitDir?: string | undefined;
  indexFile?: string | undefined;
}

/** Git's exit status does not say why it failed, so the disks that it was writing to are asked. */
export function blameFullDisk(places: Places, args: readonly string[], failure: CoppiceError): CoppiceError {
  const path = findFullDisk(places, args.filter(isAbsolute).map(dirname));
  if (path === undefined) return failure;
  return new CoppiceError('DISK_FULL', `The disk of ${path} is full (${failure.message}).`, {
    hint: 'Free some space, then try again. `coppice prune` reclaims what Coppice no longer needs.',
    path,
    cause: failure,
  });
}

function findFullDisk({ cwd, gitDir, indexFile }: Places, named: readonly string[]): string | undefined {
  try {
    return [cwd, gitDir ?? readGitLink(cwd), indexFile && dirname(indexFile), ...named].find((path) => {
      if (!path) return false;
      const { blocks, bavail, bsize, files, ffree } = statfsSync(path);
      return (blocks > 0 && bavail * bsize < NEARLY_FULL) || (files > 0 && ffree === 0);
    });
  } catch {
    return undefined;
  }
}
