// A process that is still in a folder of a spare could write into the next run. `isInUse` finds those that it can see.
import { statfsSync } from 'node:fs';
import { basename } from 'node:path';
import { ignoreCodes, listFolder } from '@coppice/core';
import { listProcesses, readProc, readProcLink, readStatFields, thisMachine } from '@coppice/processes';
import type { SpareFolder } from './spare-folders.ts';

/** Linux gives this number to the PID namespace that has every process. */
const ALL_PROCESSES = 'pid:[4026531836]';
/** From statfs(2): ext4, XFS, Btrfs, F2FS, ZFS and tmpfs. No other machine has a process in one of these. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0xf2f52010, 0x2fc12fc1, 0x01021994];
/** In the flags of proc_pid_stat(5): a thread of the kernel, or a process that is exiting. */
const NO_FOLDER = 0x200004;
const SHELL = /^(ba|da|z|k|c|tc|fi)?sh$/;
const TICK_MS = 10;
const MARGIN_MS = 1000;

/**
 * Whether a process may be in the spare all the same. Of those whose folder is hidden, such as root's, only a service
 * that is older than the run's checkout is taken to be elsewhere.
 */
export function mayHaveUnseenUser({ path }: SpareFolder, checkedOutAt: number): boolean {
  if (thisMachine().pidSpace !== ALL_PROCESSES || !LOCAL_FILE_SYSTEMS.includes(statfsSync(path).type)) return true;
  const processes = listProcesses();
  // /proc can be mounted so that it hides other users.
  if (!processes.has(1)) return true;
  const bootedAt = Date.now() - Number.parseFloat(readProc('uptime')) * 1000;
  return [...processes.values()].some(({ pid, name }) => {
    const folder = readProcLink(`${pid}/cwd`);
    // A container or a bind mount shows the spare under another path, though with the same name.
    if (folder) return [folder, ...listOpenPaths(pid)].some((open) => open.includes(`/${basename(path)}/`));
    const fields = readStatFields(pid);
    if (fields.length < 20 || Number(fields[6]) & NO_FOLDER) return false;
    const isOlder = bootedAt + Number(fields[19]) * TICK_MS < checkedOutAt - MARGIN_MS;
    return !isOlder || SHELL.test(name);
  });
}

function listOpenPaths(pid: number): string[] {
  const descriptors = ignoreCodes(['EACCES', 'ESRCH'], () => listFolder(`/proc/${pid}/fd`)) ?? [];
  return descriptors.map((descriptor) => readProcLink(`${pid}/fd/${descriptor}`));
}
