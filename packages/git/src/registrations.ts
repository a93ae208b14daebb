// A registration is the folder <common dir>/worktrees/<name>, laid out as gitrepository-layout(5) describes.
import { writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ifPresent, readEntries, readIfPresent, realPath, removeFile, statIfPresent } from '@coppice/core';

export interface Registration {
  /** The worktree's own git directory. */
  gitDir: string;
  /** Where git believes the worktree is; undefined in a registration that was never finished. */
  path: string | undefined;
  /** Undefined if it is not locked. */
  lockReason: string | undefined;
}

export function listRegistrations(commonDir: string): Registration[] {
  const folder = join(commonDir, 'worktrees');
  return (ifPresent(() => readEntries(folder)) ?? [])
    .filter(({ isFolder }) => isFolder)
    .map(({ name }) => readRegistration(join(folder, name)));
}

export function readRegistration(gitDir: string): Registration {
  const link = readLine(join(gitDir, 'gitdir'));
  return {
    gitDir,
    path: link ? dirname(resolve(gitDir, link)) : undefined,
    lockReason: readLine(join(gitDir, 'locked')),
  };
}

/** The git directory that a checkout's `.git` is or points to, whether or not that exists. */
export function readGitLink(checkout: string): string | undefined {
  const dotGit = join(checkout, '.git');
  const stats = statIfPresent(dotGit);
  if (!stats) return undefined;
  if (!stats.isFile()) return realPath(dotGit);
  const link = readLine(dotGit);
  return link?.startsWith('gitdir: ') ? realPath(resolve(checkout, link.slice('gitdir: '.length))) : undefined;
}

/** What `git worktree lock` and `unlock` do, without a process. Undefined unlocks. */
export function setLockReason(gitDir: string, reason: string | undefined): void {
  if (reason === undefined) removeFile(join(gitDir, 'locked'));
  else writeFileSync(join(gitDir, 'locked'), `${reason}\n`);
}

function readLine(file: string): string | undefined {
  return readIfPresent(file)?.replace(/\r?\n$/, '');
}

/** Points a registration at its folder again. */
export function setRegisteredPath(gitDir: string, path: string): void {
  writeFileSync(join(gitDir, 'gitdir'), `${join(path, '.git')}\n`);
}
