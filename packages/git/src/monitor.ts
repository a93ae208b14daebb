// Git's own file monitor, which git-fsmonitor--daemon(1) describes.
import { requireGit } from './discover.ts';
import { type Git, runGit, withSettings } from './run.ts';

/** Git has its own monitor on macOS and Windows, and from version 2.55 on Linux. */
export async function supportsMonitor(git: Git): Promise<boolean> {
  if (process.platform !== 'linux') return ['darwin', 'win32'].includes(process.platform);
  const [major = 0, minor = 0] = (await requireGit(git)).split('.').map(Number);
  return major > 2 || minor >= 55;
}

/** Git with a value for `core.fsmonitor`, on a private index. It starts the daemon if none is running. */
export function withMonitor(git: Git, monitor: string): Git {
  return { ...withSettings(git, `core.fsmonitor=${monitor}`), mayStartDaemon: true };
}

/**
 * Git that keeps its list of untracked files in the index. Any other drops that list, and must: a command which meets a
 * restarted daemon, and does not read the folders, would store the old list as up to date.
 */
export function withUntrackedCache(git: Git): Git {
  // Git keeps the list only in the form that the config asks for.
  return withSettings(git, 'core.untrackedCache=true', 'status.showUntrackedFiles=all');
}

export async function stopMonitorDaemon(git: Git): Promise<void> {
  await runGit(git, ['fsmonitor--daemon', 'stop'], { allow: 'any' });
}

/** Whether a program with its arguments is a daemon that a git started by itself. */
export function isMonitorDaemon(command: string): boolean {
  return /(^|\/)git fsmonitor--daemon run --detach\b/.test(command);
}
