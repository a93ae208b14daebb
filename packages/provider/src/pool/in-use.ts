import { readdirSync, readlinkSync } from 'node:fs';
import { listFolder } from '@coppice/core';
import { askSystem, attempt } from '@coppice/lease/processes';

/** Whether a process has its directory, its program or an open file in the folder. True if that cannot be told. */
export function isInUse(folder: string): boolean {
  const isInside = (path: string | undefined): boolean => `${path}/`.startsWith(`${folder}/`);
  if (process.platform !== 'linux') {
    const names = askSystem('/usr/sbin/lsof', ['-n', '-P', '-w', '-Fn']).split('\n');
    // lsof escapes what is not plain ASCII, and such a name would never match.
    return (
      names.length < 2 || /[^ -~]/.test(folder) || names.some((line) => line.startsWith('n') && isInside(line.slice(1)))
    );
  }
  const pids = listFolder('/proc').filter((name) => /^\d+$/.test(name));
  return (
    pids.length === 0 || pids.some((pid) => linksOf(pid).some((link) => isInside(attempt(() => readlinkSync(link)))))
  );
}

function linksOf(pid: string): string[] {
  const descriptors = attempt(() => readdirSync(`/proc/${pid}/fd`));
  // Another user's process, or one that has just ended.
  if (!descriptors) return [];
  return ['cwd', 'exe', ...descriptors.map((descriptor) => `fd/${descriptor}`)].map((link) => `/proc/${pid}/${link}`);
}
