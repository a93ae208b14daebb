import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { attempt, listFolder } from '@coppice/core';
import { askSystem } from './identity.ts';

/**
 * Whether a process has its directory, its program, an open file or a mount in the folder, whose name must be unique.
 * Undefined if that cannot be told.
 */
export function isInUse(folder: string): boolean | undefined {
  const isInside = (path: string | undefined): boolean => `${path}/`.startsWith(`${folder}/`);
  if (process.platform !== 'linux') {
    const names = askSystem('/usr/sbin/lsof', ['-n', '-P', '-w', '-Fn']).split('\n');
    // lsof escapes what is not plain ASCII, and such a name would never match.
    if (names.length < 2 || /[^ -~]/.test(folder)) return undefined;
    return names.some((line) => line.startsWith('n') && isInside(line.slice(1)));
  }
  const pids = listFolder('/proc').filter((name) => /^\d+$/.test(name));
  if (pids.length === 0) return undefined;
  return (
    pids.some((pid) => linksOf(pid).some((link) => isInside(attempt(() => readlinkSync(link))))) ||
    isMounted(pids, basename(folder))
  );
}

/** A container's mount follows the folder through every rename, and its processes know that by another path. */
function isMounted(pids: readonly string[], name: string): boolean {
  // One process speaks for its namespace. Another user's hides which that is, but not its mounts.
  const namespaces = new Map(pids.map((pid) => [attempt(() => readlinkSync(`/proc/${pid}/ns/mnt`)) ?? pid, pid]));
  return [...namespaces.values()].some((pid) =>
    attempt(() => readFileSync(`/proc/${pid}/mountinfo`, 'latin1'))?.includes(`/${name}/`),
  );
}

function linksOf(pid: string): string[] {
  const descriptors = attempt(() => readdirSync(`/proc/${pid}/fd`));
  // Another user's process, or one that has just ended.
  if (!descriptors) return [];
  return ['cwd', 'exe', ...descriptors.map((descriptor) => `fd/${descriptor}`)].map((link) => `/proc/${pid}/${link}`);
}
