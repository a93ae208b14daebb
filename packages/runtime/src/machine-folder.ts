import { lstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ignoreCodes, realPath } from '@coppice/core';

/**
 * The folder that all of a user's runs share, whatever their home. It has the ports, the shared locks and each TMPDIR.
 * It does not follow TMPDIR, which differs from run to run and may be too long for the path of a socket.
 */
export function machineFolder(home: string): string {
  const chosen = process.env.COPPICE_RUNTIME_DIR;
  if (chosen) return realPath(chosen);
  const user = process.getuid?.();
  const shared = `/tmp/coppice-${user}`;
  return user !== undefined && makePrivateFolder(shared, user) ? shared : join(home, 'runtime');
}

/** Anyone can make a name in /tmp, so one that is there already must be this user's alone. */
function makePrivateFolder(folder: string, user: number): boolean {
  const unusable = ['EEXIST', 'ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'EPERM', 'EROFS', 'ENOSPC', 'EDQUOT'] as const;
  const stats = ignoreCodes(unusable, () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return lstatSync(folder);
  });
  return stats?.isDirectory() === true && stats.uid === user && (stats.mode & 0o022) === 0;
}
