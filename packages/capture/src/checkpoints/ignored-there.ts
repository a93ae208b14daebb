// A run that deletes or edits a .gitignore turns ignored files into untracked ones, and so does a restore. Going back to
// a checkpoint that ignores them must not delete them: it lacks them only because they were ignored.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fsPath, randomId } from '@coppice/core';
import { diffTrees, listIgnoredPaths, readBlob, readFolders, readStatus } from '@coppice/git';
import type { Reader } from './present.ts';

/** The untracked files of the tree `present` that the tree `wanted` lacks and ignores. */
export async function findIgnoredThere(
  { git, gitDir, scratch }: Reader,
  present: string,
  wanted: string,
): Promise<string[]> {
  const changes = await diffTrees(git, present, wanted);
  if (!changes.some(({ path }) => /(^|\/)\.gitignore$/.test(path))) return [];
  const untracked = new Set((await readStatus(git)).untracked);
  const leaving = changes.flatMap(({ path, status }) => (status === 'deleted' && untracked.has(path) ? path : []));

  // Git reads the rules only from files, so they get a folder of their own.
  const top = join(scratch, `rules-${randomId()}`);
  mkdirSync(top);
  for (const [folder, entries] of await readFolders(git, wanted, leaving)) {
    const rules = entries.get('.gitignore');
    if (!rules?.mode.startsWith('100')) continue;
    mkdirSync(fsPath(join(top, folder)), { recursive: true });
    writeFileSync(fsPath(join(top, folder, '.gitignore')), await readBlob(git, rules.oid));
  }
  return listIgnoredPaths({ ...git, cwd: top, isTop: true, gitDir, indexFile: `${top}.index` }, leaving);
}
