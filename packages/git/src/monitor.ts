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
  // Git keeps its list of untracked files only in the form that the config asks for.
  const settings = [`core.fsmonitor=${monitor}`, 'core.untrackedCache=true', 'status.showUntrackedFiles=all'];
  return { ...withSettings(git, ...settings), mayStartDaemon: true };
}

export async function stopMonitorDaemon(git: Git): Promise<void> {
  await runGit(git, ['fsmonitor--daemon', 'stop'], { allow: 'any' });
}

/** Whether a program with its arguments is a daemon that a git started by itself. */
export function isMonitorDaemon(command: string): boolean {
  return /(^|\/)git fsmonitor--daemon run --detach\b/.test(command);
}
