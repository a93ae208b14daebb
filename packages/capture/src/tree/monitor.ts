// Whether a checkout is read through git's file monitor. A create decides, and notes it in the checkout's git
// directory for the commands that load no settings. Git starts the daemon. A linked worktree's outlives its folder,
// and ends by itself only within a minute of its git directory's removal.
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest, hasCode, isPresent, readIfPresent, removeFile } from '@coppice/core';
import { type Environment, type Git, isEnabled, stopMonitorDaemon, supportsMonitor } from '@coppice/git';
import { findMarkedProcesses, sendSignal } from '@coppice/processes';
import type { CreateRequest } from '@coppice/store';

/** The value of `core.fsmonitor` for git's own daemon. Any other is the user's hook, such as Watchman's. */
export const OWN_DAEMON = 'true';

const MARK = 'COPPICE_MONITORED';
const LONGEST_STOP_MS = 3000;

export async function chooseMonitor({ config, gitConfig, source }: CreateRequest): Promise<string | undefined> {
  const isOn = isEnabled(gitConfig, 'core.fsmonitor');
  if (!(config.fileMonitor ?? isOn)) return undefined;
  const value = gitConfig.get('core.fsmonitor') ?? '';
  if (isOn && !/^(true|yes|on|\d+)$/i.test(value)) return value;
  if (await supportsMonitor(source.git)) return OWN_DAEMON;
  source.git.logger.debug({}, 'this git has no file monitor');
  return undefined;
}

export function noteMonitor(gitDir: string, monitor: string | undefined): void {
  if (monitor === readMonitor(gitDir)) return;
  forgetMonitor(gitDir);
  if (monitor === undefined) return;
  mkdirSync(join(gitDir, 'coppice'), { recursive: true });
  writeFileSync(noteFile(gitDir), monitor);
}

export function readMonitor(gitDir: string): string | undefined {
  return readIfPresent(noteFile(gitDir)) || undefined;
}

/** Undefined also before its first use, which costs more than a read without it. */
export function readStartedMonitor(gitDir: string): string | undefined {
  return isPresent(monitoredIndex(gitDir)) ? readMonitor(gitDir) : undefined;
}

/** Ends the daemon of a worktree that is being removed, whoever started it. */
export async function stopMonitor(git: Git, gitDir: string): Promise<void> {
  const hasHadDaemon = isPresent(join(gitDir, 'fsmonitor--daemon'));
  if (readMonitor(gitDir) !== undefined && forgetMonitor(gitDir)) return;
  if (hasHadDaemon) await askDaemonToStop(git, gitDir);
}

/** If a linked worktree's folder is replaced, as by a copy, its daemon goes on watching the old one and reports nothing. */
export async function stopDaemonOfOldFolder(git: Git, gitDir: string): Promise<void> {
  const file = join(gitDir, 'coppice', 'monitored-folder');
  const { ino, birthtimeNs } = statSync(git.cwd, { bigint: true });
  const [before, now] = [readIfPresent(file), `${ino} ${birthtimeNs}`];
  if (before === now) return;
  if (before) await askDaemonToStop(git, gitDir);
  writeFileSync(file, now);
}

async function askDaemonToStop(git: Git, gitDir: string): Promise<void> {
  await stopMonitorDaemon({ ...git, gitDir, signal: AbortSignal.timeout(LONGEST_STOP_MS) }).catch((error: unknown) => {
    if (!hasCode(error, 'CANCELLED', 'GIT_FAILED')) throw error;
    git.logger.warn({ gitDir }, 'the file monitor did not stop');
  });
}

/** For a git that may start the daemon, which inherits it. */
export function markFor(gitDir: string): Environment {
  return { [MARK]: digest(gitDir) };
}

/** Ends the daemon if Coppice started it, and returns whether it did. Git's way takes 50 ms, and needs the git directory. */
export function endOwnDaemon(gitDir: string): boolean {
  const pids = findMarkedProcesses(`${MARK}=${digest(gitDir)}`);
  for (const pid of pids) sendSignal(pid, 'SIGKILL');
  return pids.length > 0;
}

/** The index in which git keeps what the monitor has told it. */
export function monitoredIndex(gitDir: string): string {
  return join(gitDir, 'coppice', 'monitored-index');
}

/** For when the daemon has ended: a new one would have to look at every file. */
export function forgetMonitoredIndex(gitDir: string): void {
  removeFile(monitoredIndex(gitDir));
}

function forgetMonitor(gitDir: string): boolean {
  removeFile(noteFile(gitDir));
  forgetMonitoredIndex(gitDir);
  return endOwnDaemon(gitDir);
}

function noteFile(gitDir: string): string {
  return join(gitDir, 'coppice', 'monitor');
}
