import { basename, dirname, join } from 'node:path';
import { nameWithHash } from '@coppice/core';
import { type Git, readGitLink, scrubEnvironment } from '@coppice/git';
import { withShortLock } from '@coppice/lease';
import type { Context } from '../config/context.ts';
import { includeCommitSettings, includeSandboxOverrides } from './commit-settings.ts';

/** One repository on disk, with all of its worktrees. */
export interface Clone {
  context: Context;
  commonDir: string;
  /** The main checkout, or `commonDir` where that has a name or place of its own. */
  root: string;
  /** Names the clone's folders under the home. */
  key: string;
  /** Coppice's folder in the git directory, which every home and every worktree shares. */
  store: string;
  /** For commands on refs and objects. It does not depend on any worktree. */
  git: Git;
}

export function cloneAt(context: Context, commonDir: string): Clone {
  const root = rootOf(commonDir);
  return {
    context,
    commonDir,
    root,
    key: nameWithHash(basename(root, '.git'), root),
    store: storeOf(commonDir),
    git: { cwd: root, gitDir: commonDir, env: scrubEnvironment(process.env), logger: context.logger },
  };
}

export function rootOf(commonDir: string): string {
  return basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
}

export function storeOf(commonDir: string): string {
  return join(commonDir, 'coppice');
}

/** For commands in one of the clone's checkouts, given by its top. They get the settings that were carried over to it. */
export function gitIn({ git }: Clone, checkout: string): Git {
  const gitDir = readGitLink(checkout);
  const carried = { ...git.env, ...(gitDir && includeCommitSettings(gitDir, git.env)) };
  const env = { ...carried, ...(gitDir && includeSandboxOverrides(gitDir, carried)) };
  return { ...git, env, cwd: checkout, gitDir: undefined, isTop: true };
}

/** Covers registration and removal, and never a checkout or a hook, so that creates overlap. */
export function withRepositoryLock<T>(clone: Clone, runId: string, step: () => T | Promise<T>): Promise<T> {
  const request = { runId, purpose: 'registering or removing a worktree' };
  return withShortLock(join(clone.store, 'locks', 'repository'), request, step);
}
