import { join } from 'node:path';
import { isPresent, readIfPresent } from '@coppice/core';
import { type Git, readGit } from './run.ts';

const MARKERS = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick',
  BISECT_LOG: 'bisect',
};

/** The git command that stopped halfway in the checkout whose git directory this is. */
export async function findOperation(git: Git, gitDir: string): Promise<string | undefined> {
  const marked = Object.entries(MARKERS).find(([marker]) => isPresent(join(gitDir, marker)));
  if (marked || !isPresent(join(gitDir, 'reftable'))) return marked?.[1];
  // With reftable, these two are refs and not files.
  for (const ref of ['CHERRY_PICK_HEAD', 'REVERT_HEAD'] as const) {
    if (await readGit(git, ['rev-parse', '--quiet', '--verify', ref], { allow: [1] })) return MARKERS[ref];
  }
  return undefined;
}

/** Commits that only a stopped operation knows of, such as the changes that a rebase stashed before it began. */
export function readOperationCommits(gitDir: string): string[] {
  const files = ['MERGE_HEAD', 'MERGE_AUTOSTASH', ...inRebaseFolders('autostash'), ...inRebaseFolders('orig-head')];
  return files.flatMap((file) => readIfPresent(join(gitDir, file))?.match(/^[0-9a-f]{40,}$/gm) ?? []);
}

/** The branch that a rebase or bisect in this git directory will return to. */
export function readSuspendedBranch(gitDir: string): string | undefined {
  const names = [...inRebaseFolders('head-name'), 'BISECT_START'].map((file) => readIfPresent(join(gitDir, file)));
  return names
    .find(Boolean)
    ?.replace(/\n$/, '')
    .replace(/^refs\/heads\//, '');
}

function inRebaseFolders(file: string): string[] {
  return [`rebase-merge/${file}`, `rebase-apply/${file}`];
}
