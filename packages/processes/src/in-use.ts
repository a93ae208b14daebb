import { basename } from 'node:path';
import { askSystem, listPids, listProc, readProc, readProcLink } from './system.ts';

/**
 * Whether a process has its directory, its program, an open file or a mount in the folder, whose name must be unique.
 * Undefined if that cannot be told. The `ignored` processes do not count.
 */
export function isInUse(folder: string, ignored: readonly number[] = []): boolean | undefined {
  const isInFolder = (path: string): boolean => `${path}/`.startsWith(`${folder}/`);
  if (process.platform !== 'linux') {
    const others = ignored.flatMap((pid) => ['-p', `^${pid}`]);
    const names = askSystem('/usr/sbin/lsof', ['-n', '-P', '-w', '-Fn', ...others]).split('\n');
    // lsof escapes what is not plain ASCII, and such a name would never match.
    if (names.length < 2 || /[^ -~]/.test(folder)) return undefined;
    return names.some((line) => line.startsWith('n') && isInFolder(line.slice(1)));
  }
  const pids = listPids();
  if (pids.length === 0) return undefined;
  const others = pids.filter((pid) => !ignored.includes(pid));
  return others.some((pid) => listOpenPaths(pid).some(isInFolder)) || isMounted(others, basename(folder));
}

/** A container's mount follows the folder through every rename, and its processes see it under another path. */
function isMounted(pids: readonly number[], name: string): boolean {
  // One process of each mount namespace is enough. The namespace of another user's is hidden, so each of those is read.
  const namespaces = new Map(pids.map((pid) => [readProcLink(`${pid}/ns/mnt`) || pid, pid]));
  return [...namespaces.values()].some((pid) => readProc(`${pid}/mountinfo`).includes(`/${name}/`));
}

function listOpenPaths(pid: number): string[] {
  const descriptors = listProc(`${pid}/fd`).map((descriptor) => `fd/${descriptor}`);
  return ['cwd', 'exe', ...descriptors].map((link) => readProcLink(`${pid}/${link}`));
}
