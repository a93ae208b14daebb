import { setEntries } from './index-file.ts';
import type { Stage } from './merge.ts';
import { type Git, readFields, runGit, toFields } from './run.ts';
import { removalOf } from './trees.ts';

const SET_ASIDE = /~[0-9a-f]{40,}$/;

/** Puts the paths of `stages` in conflict in the index, as a merge that stopped would. */
export async function setStages(git: Git, stages: readonly Stage[]): Promise<void> {
  if (stages.length === 0) return;
  await setEntries(git, stages.map(removalOf));
  const input = toFields(stages.map(({ mode, oid, stage, path }) => `${mode} ${oid} ${stage}\t${path}`));
  await runGit(git, ['update-index', '-z', '--index-info'], { input });
}

/** The versions of each path that is in conflict in the index. */
export async function listStages(git: Git): Promise<Stage[]> {
  return (await readFields(git, ['ls-files', '-z', '--unmerged'])).map((entry) => {
    const [, mode = '', oid = '', stage, path = ''] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(entry) ?? [];
    return { path, mode, oid, stage: Number(stage) };
  });
}

/** Where a file meets a folder or a link, a merge sets it aside under a name that ends in a commit's id. */
export function isSetAside(path: string): boolean {
  return SET_ASIDE.test(path);
}

/** The paths of a merge's conflicts, as the user knows them. */
export function plainNames(conflicts: readonly string[]): string[] {
  return [...new Set(conflicts.map((path) => path.replace(SET_ASIDE, '')))];
}
