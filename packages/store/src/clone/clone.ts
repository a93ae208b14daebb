import { basename, dirname, join } from 'node:path';
import { nameWithHash } from '@coppice/core';
import { type Git, scrubEnvironment } from '@coppice/git';
import { withShortLock } from '@coppice/lease';
import type { Context } from '../config/context.ts';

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
  const root = basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
  return {
    context,
    commonDir,
    root,
    key: nameWithHash(basename(root, '.git'), root),
    store: join(commonDir, 'coppice'),
    git: { cwd: root, gitDir: commonDir, env: scrubEnvironment(process.env), logger: context.logger },
  };
}

/** For commands in one of the clone's checkouts, given by its top. */
export function gitIn({ git }: Clone, checkout: string): Git {
  return { ...git, cwd: checkout, gitDir: undefined, isTop: true };
}

/** Covers registration and removal, and never a checkout or a hook, so that creates overlap. */
export function withRepositoryLock<T>(clone: Clone, runId: string, step: () => T | Promise<T>): Promise<T> {
  return withShortLock(
    join(clone.store, 'locks', 'repository'),
    { runId, purpose: 'registering or removing a worktree' },
    step,
  );
}
