import { join } from 'node:path';
import { decodeBytes } from '@coppice/core';
import { type Committer, writeCommit } from './commits.ts';
import { FALLBACK_IDENTITY, identityVariables } from './config.ts';
import type { IndexEdit } from './index-file.ts';
import { type Git, runGit, withSettings } from './run.ts';

export interface MergeSides {
  /** A commit, or several, which git then merges into one. */
  base: string | readonly string[];
  /** Tree-ishes. */
  ours: string;
  theirs: string;
  /** `theirs` is a commit whose only parent is `base`, as in a cherry-pick. That saves a process. */
  isPick?: boolean;
}

/** One version of a path that is in conflict: 1 is the base's, 2 ours and 3 theirs. */
export interface Stage extends IndexEdit {
  stage: number;
}

export interface MergeResult {
  clean: boolean;
  /** With conflict markers in it unless `clean`. */
  tree: string;
  conflicts: string[];
  stages: Stage[];
}

/** For commits that are never delivered. */
export const SCRATCH_COMMITTER: Committer = { env: identityVariables(FALLBACK_IDENTITY), sign: false };

/** A three-way merge that touches no index, file or ref. */
export async function mergeTrees(git: Git, { base, ours, theirs, isPick }: MergeSides): Promise<MergeResult> {
  // Git 2.39 cannot be told the merge base, so each side becomes a child of it.
  const side = (tree: string): Promise<string> =>
    writeCommit(git, { tree: `${tree}^{tree}`, parents: [base].flat(), message: 'side' }, SCRATCH_COMMITTER);
  const merger = withSettings(git, 'merge.renames=true', 'merge.directoryRenames=false', 'merge.renormalize=false');
  const args = [
    'merge-tree',
    '--write-tree',
    '-z',
    '--no-messages',
    await side(ours),
    isPick ? theirs : await side(theirs),
  ];
  const { exitCode, stdout } = await runGit(merger, args, { allow: [1] });
  const [tree = '', ...entries] = decodeBytes(stdout).split('\0').filter(Boolean);
  const stages = entries.map((entry): Stage => {
    const [, mode = '', oid = '', stage, path = ''] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(entry) ?? [];
    return { path, mode, oid, stage: Number(stage) };
  });
  return { clean: exitCode === 0, tree, conflicts: [...new Set(stages.map(({ path }) => path))], stages };
}

/** Git that reads the objects of `commonDir` and writes new ones to `folder`, so that a trial leaves nothing. */
export function withScratchObjects(git: Git, commonDir: string, folder: string): Git {
  const alternates = JSON.stringify(join(commonDir, 'objects'));
  return { ...git, env: { ...git.env, GIT_OBJECT_DIRECTORY: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates } };
}

/** Moves a checkout and its branch forward. Git changes nothing if that would overwrite a file that no commit has. */
export async function fastForward(git: Git, commit: string): Promise<void> {
  const settings = [...(git.settings ?? []), 'maintenance.auto=false'];
  const flags = ['--quiet', '--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore'];
  await runGit({ ...git, settings }, ['merge', ...flags, commit]);
}
