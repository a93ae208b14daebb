import { join } from 'node:path';
import { isPresent, readIfPresent } from '@coppice/core';
import { readPseudoRef } from './refs.ts';
import { type Git, runGit } from './run.ts';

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
  if (marked || !hasReftable(gitDir)) return marked?.[1];
  for (const ref of ['CHERRY_PICK_HEAD', 'REVERT_HEAD'] as const) {
    if (await readPseudoRef(git, ref)) return MARKERS[ref];
  }
  return undefined;
}

/** Makes git forget a merge, rebase or the like that stopped halfway. HEAD, the index and the files stay. */
export async function quitOperation(git: Git, gitDir: string): Promise<void> {
  const operation = await findOperation(git, gitDir);
  if (operation && operation !== 'bisect') await runGit(git, [operation, '--quit']);
}

/** Commits that only a stopped operation knows of, such as the changes that a rebase stashed before it began. */
export async function readOperationCommits(git: Git, gitDir: string): Promise<string[]> {
  const files = ['MERGE_HEAD', 'MERGE_AUTOSTASH', ...inRebaseFolders('autostash'), ...inRebaseFolders('orig-head')];
  const texts = files.map((file) => readIfPresent(join(gitDir, file)));
  if (hasReftable(gitDir)) texts.push(await readPseudoRef(git, 'MERGE_AUTOSTASH'));
  return texts.flatMap((text) => text?.match(/^[0-9a-f]{40,}$/gm) ?? []);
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

/** With reftable, some of these files are refs. */
function hasReftable(gitDir: string): boolean {
  return isPresent(join(gitDir, 'reftable'));
}
