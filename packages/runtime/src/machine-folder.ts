import { lstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { realPath } from '@coppice/core';

/**
 * Where all of a user's runs meet, whatever their home: it has the ports, the shared locks and each TMPDIR.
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
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const stats = lstatSync(folder);
    return stats.isDirectory() && stats.uid === user && (stats.mode & 0o022) === 0;
  } catch {
    return false;
  }
}
