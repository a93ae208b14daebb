import { relative } from 'node:path';
import { allOf, CoppiceError, isInside, realPath, shareReads, statIfPresent } from '@coppice/core';
import {
  discover,
  type Git,
  type GitConfig,
  type Location,
  readConfig,
  readGitLink,
  requireGit,
  scrubEnvironment,
} from '@coppice/git';
import type { Context } from '../config/context.ts';
import { type Clone, cloneAt, gitIn } from './clone.ts';

/** The checkout that a call was started in. */
export interface Source extends Location {
  clone: Clone;
  /** The relative path from `top` to the folder that was named; empty at the top. */
  subfolder: string;
  git: Git;
}

/** Creates that one process starts at once share these two reads. */
const [shareLocation, shareConfig] = [shareReads<Location>(), shareReads<GitConfig>()];

/** Runs its two gits side by side, to save time. */
export function openSourceWithConfig(context: Context, repo = '.'): Promise<[Source, GitConfig]> {
  const git = gitFrom(context, realPath(repo));
  const opening = openSource(context, git.cwd);
  // If both fail, the source's error is the better explanation.
  return allOf([opening, shareConfig(keyOf(git), () => readConfig(git)).finally(() => opening)]);
}

export async function openSource(context: Context, repo = '.'): Promise<Source> {
  const cwd = realPath(repo);
  if (!statIfPresent(cwd)?.isDirectory()) {
    throw new CoppiceError('NOT_A_REPOSITORY', `${cwd} is not a folder.`, {
      hint: 'Name a folder of a git repository.',
      path: cwd,
    });
  }
  const git = gitFrom(context, cwd);
  const version = requireGit(git);
  // An old git fails at discovery too, and the version is the better explanation.
  const [, location] = await allOf([version, shareLocation(keyOf(git), () => discover(git)).finally(() => version)]);
  const clone = cloneAt(context, location.commonDir);
  const { top } = location;
  if (top && readGitLink(top) !== location.gitDir) {
    throw new CoppiceError('NOT_A_REPOSITORY', `Git takes ${top} for the working tree of ${cwd}, which it is not.`, {
      hint: 'The setting core.worktree misleads it. Remove that, or set it for this checkout with `git config --worktree`.',
      path: cwd,
    });
  }
  return {
    ...location,
    clone,
    subfolder: top && isInside(top, cwd) ? relative(top, cwd) : '',
    git: top ? gitIn(clone, top) : { ...clone.git, gitDir: location.gitDir },
  };
}

function gitFrom({ logger }: Context, cwd: string): Git {
  return { cwd, env: scrubEnvironment(process.env), logger };
}

function keyOf({ cwd, env }: Git): string {
  return JSON.stringify([cwd, env]);
}
